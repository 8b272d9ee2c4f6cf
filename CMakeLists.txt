cmake_minimum_required(VERSION 3.25)
project(Bobbin VERSION 0.1.0 LANGUAGES CXX)

option(BOBBIN_TESTS "Build the tests" ON)
# On by default only for the compiler that CI uses: another one's new warnings must not stop a user's build.
string(REGEX MATCH "^GNU 12\\." checked_compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
include(CMakeDependentOption)
cmake_dependent_option(BOBBIN_WERROR "Treat warnings as errors" ON checked_compiler OFF)
set(BOBBIN_SANITIZERS "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Library headers cost more to compile than our code does, so sources are compiled in batches.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile sources in batches")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 24 CACHE STRING "Sources in one batch: fewer suit small edits, and 0 is all")

set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# Decisions depend on Hadoop's float rounding, which a fused multiply-add would change.
add_compile_options(-Wall -Wextra $<$<BOOL:${BOBBIN_WERROR}>:-Werror> -Wno-missing-field-initializers -ffp-contract=off)
if(BOBBIN_SANITIZERS)
  add_compile_options(-fsanitize=${BOBBIN_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${BOBBIN_SANITIZERS})
endif()
if(BOBBIN_SANITIZERS MATCHES fuzzer-no-link)
  set(BOBBIN_FUZZING ON)
  set(unwatched ${PROJECT_SOURCE_DIR}/tests/fuzz/unwatched.txt)
  add_compile_options(-fsanitize-ignorelist=${unwatched} -fsanitize-coverage-ignorelist=${unwatched})
endif()

find_package(Boost 1.81 REQUIRED COMPONENTS json program_options)
find_package(glog REQUIRED)
find_package(Threads REQUIRED)

# bobbin_library(NAME [EXCLUDE subfolder] [PUBLIC library...] [PRIVATE library...])
# Makes a library of every source below the calling folder. Its links are the list of what it may use.
function(bobbin_library name)
  cmake_parse_arguments(ARG "" "EXCLUDE" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cc)
  if(ARG_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "^${ARG_EXCLUDE}")
  endif()
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

# For code that is many small functions on a hot path. In a batch of sources, GCC's usual budget for inlining runs out.
# clang-tidy reads an unoptimised build's commands, and refuses options that only GCC knows.
function(bobbin_optimise_eagerly name)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_BUILD_TYPE STREQUAL None)
    target_compile_options(${name} PRIVATE --param=inline-unit-growth=300 --param=max-inline-insns-auto=50
                           --param=max-inline-insns-single=200 --param=early-inlining-insns=14 ${ARGN})
  endif()
endfunction()

file(GLOB libraries CONFIGURE_DEPENDS scheduler/CMakeLists.txt conf/CMakeLists.txt rm/*/CMakeLists.txt
     webapp/CMakeLists.txt)
foreach(library IN LISTS libraries)
  cmake_path(GET library PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

if(BOBBIN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
