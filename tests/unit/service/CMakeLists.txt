bobbin_test(service_test bobbin_sim)
