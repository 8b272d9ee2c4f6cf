bobbin_library(bobbin_sim PUBLIC bobbin_service PRIVATE Boost::json)
