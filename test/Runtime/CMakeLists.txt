find_package(GTest REQUIRED)

function(add_runtime_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE sweep_rt GTest::gmock_main)
  add_test(NAME ${name} COMMAND ${name})
  # One test asks for more memory than exists, which a sanitizer must survive.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION
    "ASAN_OPTIONS=string_append::allocator_may_return_null=1")
endfunction()

add_runtime_test(SweepHarnessTests
  CompareTest.cpp InvocationTest.cpp LiteralTest.cpp NpyTest.cpp)
target_link_libraries(SweepHarnessTests PRIVATE SweepHarness)

# What every back end must do. Each executable names the devices to run it on.
add_library(SweepDeviceSuite OBJECT DeviceSuite.cpp)
target_link_libraries(SweepDeviceSuite PUBLIC sweep_rt GTest::gmock)

add_runtime_test(SweepHostTests HostTest.cpp)
target_link_libraries(SweepHostTests PRIVATE SweepDeviceSuite ${CMAKE_DL_LIBS})

set(spirv ${CMAKE_CURRENT_BINARY_DIR}/affine.spv)
add_custom_command(OUTPUT ${spirv}
  COMMAND llc -filetype=obj ${CMAKE_CURRENT_SOURCE_DIR}/Inputs/affine.ll
          -o ${spirv}
  DEPENDS Inputs/affine.ll
  VERBATIM)
find_package(OpenCL REQUIRED)
add_runtime_test(SweepOpenCLTests OpenCLTest.cpp ${spirv})
target_compile_definitions(SweepOpenCLTests PRIVATE SWEEP_AFFINE_SPV="${spirv}")
target_link_libraries(SweepOpenCLTests PRIVATE SweepDeviceSuite OpenCL::OpenCL)

# The mock is written against NVIDIA's header, so that it checks the runtime's
# own declarations instead of repeating them.
find_path(SWEEP_CUDA_INCLUDE_DIR cuda.h
  HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda
  PATH_SUFFIXES include)
if(SWEEP_CUDA_INCLUDE_DIR)
  # Linking it makes dlopen find it by name. It stays out of the shared library
  # folder, where the tools would take it for a driver.
  add_library(SweepMockCuda SHARED MockCuda.cpp)
  set_target_properties(SweepMockCuda PROPERTIES
    OUTPUT_NAME cuda
    SOVERSION 1
    CXX_VISIBILITY_PRESET default
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock)
  target_include_directories(SweepMockCuda SYSTEM PUBLIC
    ${SWEEP_CUDA_INCLUDE_DIR})
  # The runtime calls it through its own spellings of the same C types.
  target_compile_options(SweepMockCuda PRIVATE
    $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
  add_runtime_test(SweepCudaTests CudaTest.cpp)
  target_include_directories(SweepCudaTests PRIVATE
    ${SweepRuntime_SOURCE_DIR}/lib)
  target_link_libraries(SweepCudaTests PRIVATE SweepDeviceSuite SweepMockCuda)
else()
  message(STATUS "No cuda.h: leaving out the tests of the CUDA back end")
endif()
