cmake_minimum_required(VERSION 3.25)
project(SweepRuntime LANGUAGES CXX)

find_package(dlpack REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
# Only the headers: the loaders are opened at run time.
find_path(SWEEP_OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
find_path(SWEEP_LEVEL_ZERO_INCLUDE_DIR level_zero/ze_api.h REQUIRED)

add_library(sweep_rt_headers INTERFACE)
target_include_directories(sweep_rt_headers INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(sweep_rt_headers INTERFACE dlpack::dlpack)

add_library(sweep_rt SHARED
  lib/CApi.cpp
  lib/Context.cpp
  lib/CudaApi.cpp
  lib/Device.cpp
  lib/Error.cpp
  lib/HipApi.cpp
  lib/HostDriver.cpp
  lib/LevelZeroApi.cpp
  lib/LevelZeroDriver.cpp
  lib/MetalDriver.cpp
  lib/OpenCLApi.cpp
  lib/OpenCLDriver.cpp
  lib/Registry.cpp
  lib/SharedLibrary.cpp
  lib/StreamDriver.cpp
  lib/Workspace.cpp)
target_compile_features(sweep_rt PRIVATE cxx_std_20)
target_compile_options(sweep_rt PRIVATE -fexceptions)
target_include_directories(sweep_rt SYSTEM PRIVATE
  ${SWEEP_OPENCL_INCLUDE_DIR} ${SWEEP_LEVEL_ZERO_INCLUDE_DIR})
set_target_properties(sweep_rt PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/lib/Exports.map)
target_link_libraries(sweep_rt
  PUBLIC sweep_rt_headers
  PRIVATE OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
if(LINUX)
  target_link_options(sweep_rt PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/lib/Exports.map)
  # Compiled libraries find their math functions through the runtime.
  target_link_libraries(sweep_rt PRIVATE
    -Wl,--push-state,--no-as-needed,-lm,--pop-state)
endif()
