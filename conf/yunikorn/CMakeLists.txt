find_path(YAML_CPP_INCLUDE_DIR yaml-cpp/parser.h REQUIRED)
# The archive is preferred, so that a server's start does not load a library that only the importer uses.
find_library(YAML_CPP_LIBRARY NAMES libyaml-cpp.a yaml-cpp REQUIRED)

bobbin_library(bobbin_yunikorn PUBLIC bobbin_conf PRIVATE ${YAML_CPP_LIBRARY})
target_include_directories(bobbin_yunikorn SYSTEM PRIVATE ${YAML_CPP_INCLUDE_DIR})
set_target_properties(bobbin_yunikorn PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
