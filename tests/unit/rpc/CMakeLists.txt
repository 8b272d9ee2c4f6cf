bobbin_test(rpc_test bobbin_rpc)
