add_subdirectory(model)
bobbin_library(bobbin_scheduler EXCLUDE model/ PUBLIC bobbin_model PRIVATE glog::glog)
