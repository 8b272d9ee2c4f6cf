find_package(Boost 1.81 REQUIRED COMPONENTS json program_options url)

bobbin_library(bobbin_cli EXCLUDE main.cc PUBLIC bobbin_rpc
               PRIVATE bobbin_sim bobbin_sqlite bobbin_thrift bobbin_webapp bobbin_workload bobbin_yunikorn
                       bobbin_zookeeper Boost::json Boost::url Boost::program_options glog::glog)
target_compile_definitions(bobbin_cli PRIVATE BOBBIN_VERSION="${PROJECT_VERSION}")

# The sanitizers bring their own heap.
if(NOT BOBBIN_SANITIZERS)
  find_library(JEMALLOC NAMES jemalloc_pic jemalloc REQUIRED)
  target_link_libraries(bobbin_cli PRIVATE ${JEMALLOC})
  target_compile_definitions(bobbin_cli PRIVATE BOBBIN_JEMALLOC)
endif()

add_executable(bobbin main.cc)
target_link_libraries(bobbin PRIVATE bobbin_cli)

add_subdirectory(packaging)
