find_program(THRIFT_COMPILER thrift REQUIRED)
find_path(THRIFT_INCLUDE_DIR thrift/Thrift.h REQUIRED)
# The shared library would load OpenSSL at each start. Of the static one, only a few small objects are linked.
find_library(THRIFT_LIBRARY NAMES libthrift.a thrift REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated/thrift)
file(MAKE_DIRECTORY ${generated})
set(stubs ${generated}/bobbin_types.cpp ${generated}/ResourceManager.cpp)
add_custom_command(
  OUTPUT ${stubs} ${generated}/bobbin_types.h ${generated}/ResourceManager.h
  COMMAND ${THRIFT_COMPILER} -out ${generated}
          --gen cpp:moveable_types,no_default_operators,no_ostream_operators,no_skeleton bobbin.thrift
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS bobbin.thrift)

# Left out of the compilation database, and so of clang-tidy's run.
add_library(bobbin_idl STATIC ${stubs} exception_text.cc)
set_target_properties(bobbin_idl PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
target_include_directories(bobbin_idl SYSTEM PUBLIC ${generated} ${THRIFT_INCLUDE_DIR})
target_link_libraries(bobbin_idl PUBLIC ${THRIFT_LIBRARY} Boost::headers)
# The server uses the structs, but neither the generated processor nor the clients, so the linker may drop those.
target_compile_options(bobbin_idl PRIVATE -w -ffunction-sections -fdata-sections)
target_link_options(bobbin_idl INTERFACE -Wl,--gc-sections)
set_source_files_properties(${generated}/bobbin_types.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
set_source_files_properties(${generated}/ResourceManager.cpp PROPERTIES COMPILE_OPTIONS -O0)

bobbin_library(bobbin_thrift EXCLUDE exception_text PUBLIC bobbin_service bobbin_net
               PRIVATE bobbin_idl bobbin_proto glog::glog)

# Thrift's own reader casts a type byte from the wire to an enum before it checks it.
if(BOBBIN_SANITIZERS)
  target_compile_options(bobbin_idl PUBLIC -fno-sanitize=enum)
endif()
