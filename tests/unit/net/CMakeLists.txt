bobbin_test(net_test bobbin_net)
