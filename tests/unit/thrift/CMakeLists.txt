bobbin_test(thrift_test bobbin_thrift bobbin_idl bobbin_proto bobbin_sim)

foreach(language IN ITEMS go java py)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${language})
  add_test(NAME thrift_stubs/${language}
           COMMAND ${THRIFT_COMPILER} --gen ${language} -out ${language} ${PROJECT_SOURCE_DIR}/rm/thrift/bobbin.thrift)
  set_tests_properties(thrift_stubs/${language} PROPERTIES FAIL_REGULAR_EXPRESSION WARNING)
endforeach()

add_test(NAME thrift_example COMMAND ${PROJECT_SOURCE_DIR}/tests/unit/thrift/example_test $<TARGET_FILE:bobbin>)
