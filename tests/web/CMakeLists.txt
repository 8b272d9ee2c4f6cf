add_executable(web_stage stage.cc)
target_link_libraries(web_stage PRIVATE bobbin_sim bobbin_webapp glog::glog)
target_compile_options(web_stage PRIVATE -O0)
