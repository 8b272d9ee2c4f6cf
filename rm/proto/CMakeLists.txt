find_package(Protobuf REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)

# libprotobuf only reads the schema, while building. The server does not link it.
add_executable(proto_generator generator/generator.cc)
target_link_libraries(proto_generator PRIVATE Boost::headers protobuf::libprotobuf)
target_compile_options(proto_generator PRIVATE -O0)

file(GLOB schemas CONFIGURE_DEPENDS schema/*.proto)
set(generated ${PROJECT_BINARY_DIR}/generated/rm/proto/schema)
file(MAKE_DIRECTORY ${generated})
list(TRANSFORM schemas REPLACE ".*/(.*)\\.proto$" "${generated}/\\1.pb.h" OUTPUT_VARIABLE headers)
add_custom_command(
  OUTPUT ${headers} ${generated}/descriptors
  COMMAND protobuf::protoc -I${CMAKE_CURRENT_SOURCE_DIR}/schema -o${generated}/descriptors --include_imports ${schemas}
  COMMAND proto_generator ${generated}/descriptors ${generated}
  DEPENDS proto_generator ${schemas})

bobbin_library(bobbin_proto EXCLUDE generator PUBLIC bobbin_model)
target_sources(bobbin_proto PRIVATE ${headers})
target_include_directories(bobbin_proto PUBLIC ${PROJECT_BINARY_DIR}/generated)
target_include_directories(bobbin_proto SYSTEM PUBLIC ${PROTOZERO_INCLUDE_DIR})
bobbin_optimise_eagerly(bobbin_proto)
