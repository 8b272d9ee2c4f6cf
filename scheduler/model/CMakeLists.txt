bobbin_library(bobbin_model PUBLIC Boost::headers)
