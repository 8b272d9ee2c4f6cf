bobbin_library(bobbin_rpc PUBLIC bobbin_service bobbin_net bobbin_proto bobbin_security PRIVATE glog::glog)
bobbin_optimise_eagerly(bobbin_rpc)
