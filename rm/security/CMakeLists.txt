set(OPENSSL_USE_STATIC_LIBS ON)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

bobbin_library(bobbin_security PUBLIC bobbin_model PRIVATE bobbin_proto OpenSSL::Crypto glog::glog)
# The digest functions of OpenSSL 1.1 need no start-up, look-ups or heap, as those of its providers do.
target_compile_definitions(bobbin_security PRIVATE OPENSSL_API_COMPAT=10101)
