bobbin_test(sim_test bobbin_sim)
