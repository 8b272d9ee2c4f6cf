# Run by `scripts/test --hadoop`, which has Hadoop's own descriptors to give it.
find_package(Protobuf REQUIRED)
add_executable(schema_check schema_check.cc)
add_dependencies(schema_check bobbin_proto)
target_link_libraries(schema_check PRIVATE protobuf::libprotobuf)
target_compile_options(schema_check PRIVATE -O0)
target_compile_definitions(schema_check
                           PRIVATE BOBBIN_DESCRIPTORS="${PROJECT_BINARY_DIR}/generated/rm/proto/schema/descriptors")
