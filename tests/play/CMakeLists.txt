add_executable(play main.cc)
target_link_libraries(play PRIVATE bobbin_sim bobbin_webapp Boost::program_options glog::glog)

# The scenarios in configs/ name other people's files, which are kept outside the project.
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true ../scenarios/*
     ${PROJECT_SOURCE_DIR}/../shared/parity/scenarios/config[s])
foreach(folder IN LISTS folders)
  if(IS_DIRECTORY ${folder})
    cmake_path(GET folder FILENAME name)
    add_test(NAME scenarios/${name} COMMAND play --known ${PROJECT_SOURCE_DIR}/tests/scenarios/known.txt ${folder})
  endif()
endforeach()
