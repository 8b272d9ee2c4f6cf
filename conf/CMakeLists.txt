find_path(RAPIDXML_INCLUDE_DIR rapidxml/rapidxml.hpp REQUIRED)

bobbin_library(bobbin_conf EXCLUDE yunikorn PUBLIC bobbin_model PRIVATE Boost::json)
target_include_directories(bobbin_conf SYSTEM PRIVATE ${RAPIDXML_INCLUDE_DIR})
bobbin_optimise_eagerly(bobbin_conf -fvect-cost-model=dynamic)

add_subdirectory(yunikorn)
