add_subdirectory(model)

set(deciding "(allocation|applications|containers|ledger|limits|nodes|order|quotas)/|scheduler.cc")
bobbin_library(bobbin_scheduler EXCLUDE "(model/|${deciding})" PUBLIC bobbin_model PRIVATE glog::glog)

# What an allocation runs through is compiled as one batch.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cc)
list(FILTER sources INCLUDE REGEX "^(${deciding})")
add_library(bobbin_deciding OBJECT ${sources})
target_link_libraries(bobbin_deciding PRIVATE bobbin_model glog::glog)
set_target_properties(bobbin_deciding PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
bobbin_optimise_eagerly(bobbin_deciding)
target_sources(bobbin_scheduler PRIVATE $<TARGET_OBJECTS:bobbin_deciding>)
