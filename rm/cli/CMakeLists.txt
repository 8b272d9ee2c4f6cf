bobbin_library(bobbin_cli EXCLUDE main.cc PUBLIC bobbin_rpc PRIVATE bobbin_webapp Boost::program_options glog::glog)
target_compile_definitions(bobbin_cli PRIVATE BOBBIN_VERSION="${PROJECT_VERSION}")

add_executable(bobbin main.cc)
target_link_libraries(bobbin PRIVATE bobbin_cli)
