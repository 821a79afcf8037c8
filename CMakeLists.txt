cmake_minimum_required(VERSION 3.25)
project(Sweep VERSION 0.1.0 LANGUAGES C CXX)

# Compiled libraries carry the planner, and the benchmark its floor.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

option(SWEEP_INCLUDE_TESTS "Build Sweep's tests and benchmark" ${PROJECT_IS_TOP_LEVEL})
option(SWEEP_INSTALL "Install Sweep with the project" ${PROJECT_IS_TOP_LEVEL})
set(SWEEP_SANITIZE "" CACHE STRING "What to pass to -fsanitize, such as thread")

if(SWEEP_SANITIZE)
  add_compile_options(-fsanitize=${SWEEP_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${SWEEP_SANITIZE})
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/SweepFindMLIR.cmake)
sweep_find_mlir(/usr/lib/llvm-22)
if(SWEEP_MLIR_PROBLEM)
  message(FATAL_ERROR "${SWEEP_MLIR_PROBLEM}")
endif()
list(APPEND CMAKE_MODULE_PATH
  ${PROJECT_SOURCE_DIR}/cmake ${LLVM_CMAKE_DIR} ${MLIR_CMAKE_DIR})
include(TableGen)
include(AddLLVM)
include(AddMLIR)
include(AddSweep)

# CUDA is optional: without it, the driver compiles the PTX.
find_package(CUDAToolkit QUIET)
set(SWEEP_CUDA_ROOT /usr/local/cuda)
if(CUDAToolkit_FOUND)
  cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH SWEEP_CUDA_ROOT)
endif()

# So is ROCm, which only math functions need.
find_path(SWEEP_ROCM_ROOT amdgcn/bitcode/ocml.bc
  HINTS ENV ROCM_PATH /opt/rocm /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} NO_CACHE)
if(NOT SWEEP_ROCM_ROOT)
  set(SWEEP_ROCM_ROOT /opt/rocm)
endif()

add_subdirectory(runtime)
sweep_export(sweep_rt_headers Runtime AS RuntimeHeaders)
sweep_export(sweep_rt Runtime AS Runtime)

# A class that derives from LLVM's cannot have type information if they lack it.
if(NOT LLVM_ENABLE_RTTI)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
endif()

# SweepConfig.cmake adds the folders of the LLVM that its user finds.
add_library(SweepHeaders INTERFACE)
target_include_directories(SweepHeaders INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_include_directories(SweepHeaders SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include;${LLVM_INCLUDE_DIRS};${MLIR_INCLUDE_DIRS}>")
target_link_libraries(SweepHeaders INTERFACE sweep_rt_headers)
sweep_export(SweepHeaders Runtime)

add_subdirectory(include/sweep)
add_subdirectory(lib)
add_subdirectory(tools)

if(SWEEP_INCLUDE_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(test)
endif()
if(SWEEP_INSTALL)
  include(SweepInstall)
endif()
