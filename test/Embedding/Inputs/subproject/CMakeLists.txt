# Builds the tiny compiler with Sweep's sources, from GIT_URL or from SOURCES.
cmake_minimum_required(VERSION 3.25)
project(Subproject LANGUAGES C CXX)

# Only Sweep's tests need these.
foreach(package Boost GTest OpenCL Python3)
  set(CMAKE_DISABLE_FIND_PACKAGE_${package} ON)
endforeach()

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Sweep GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Sweep)
  set(SOURCES ${sweep_SOURCE_DIR})
else()
  # As an MLIR project starts.
  find_package(MLIR REQUIRED CONFIG)
  list(APPEND CMAKE_MODULE_PATH ${LLVM_CMAKE_DIR})
  include(AddLLVM)
  include(HandleLLVMOptions)
  add_subdirectory(${SOURCES} sweep)
endif()

include(../CheckTargets.cmake)
foreach(setting
    CMAKE_BUILD_TYPE CMAKE_CXX_STANDARD CMAKE_RUNTIME_OUTPUT_DIRECTORY CPACK_GENERATOR)
  if(${setting})
    message(FATAL_ERROR "Sweep has set ${setting}")
  endif()
endforeach()

add_subdirectory(${SOURCES}/examples/tiny-compiler tiny)
add_executable(capi ${TESTS}/CAPI/sweep-capi-test.c)
target_link_libraries(capi PRIVATE Sweep::CAPI)
