find_package(Boost 1.81 REQUIRED COMPONENTS json url)
set(OPENSSL_USE_STATIC_LIBS ON)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(ZLIB REQUIRED)

bobbin_library(bobbin_webapp PUBLIC bobbin_service bobbin_net
               PRIVATE bobbin_proto Boost::json Boost::url OpenSSL::Crypto ZLIB::ZLIB)
target_compile_definitions(bobbin_webapp PRIVATE BOBBIN_VERSION="${PROJECT_VERSION}")

set(folder ${CMAKE_CURRENT_SOURCE_DIR}/page/assets)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_assets.cc)
file(GLOB assets CONFIGURE_DEPENDS ${folder}/*)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${embedded} -P ${CMAKE_CURRENT_SOURCE_DIR}/page/embed.cmake
  DEPENDS ${assets} page/embed.cmake)
target_sources(bobbin_webapp PRIVATE ${embedded})
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
