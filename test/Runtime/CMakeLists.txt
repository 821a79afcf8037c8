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

# What every back end must do. Each executable names the device to run it on.
add_library(SweepDeviceSuite OBJECT DeviceSuite.cpp)
target_link_libraries(SweepDeviceSuite PUBLIC sweep_rt GTest::gmock)
target_include_directories(SweepDeviceSuite PUBLIC ../Drivers)

add_runtime_test(SweepHostTests HostTest.cpp)
target_link_libraries(SweepHostTests PRIVATE SweepDeviceSuite ${CMAKE_DL_LIBS})

add_runtime_test(SweepAllocationTests AllocationTest.cpp)

# lit runs this one on each other device, with an image from the second.
add_executable(SweepDeviceTests AnyDeviceTest.cpp)
target_link_libraries(SweepDeviceTests PRIVATE SweepDeviceSuite GTest::gmock_main)
add_executable(sweep-kernel-image sweep-kernel-image.cpp)
target_link_libraries(sweep-kernel-image PRIVATE SweepLibrary)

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

# What every back end must also do on its mock driver. Linking the mock makes
# dlopen find it by name.
add_library(SweepMockSuite OBJECT MockSuite.cpp)
target_link_libraries(SweepMockSuite PUBLIC SweepDeviceSuite SweepMockDriver)
target_include_directories(SweepMockSuite PUBLIC ${SweepRuntime_SOURCE_DIR}/lib)
foreach(vendor Cuda Hip LevelZero Metal)
  if(TARGET SweepMock${vendor})
    add_runtime_test(Sweep${vendor}Tests ${vendor}Test.cpp)
    target_link_libraries(Sweep${vendor}Tests PRIVATE
      SweepDeviceSuite SweepMockSuite SweepMock${vendor})
  endif()
endforeach()
target_compile_definitions(SweepMetalTests PRIVATE
  SWEEP_METAL_FRAMEWORK="$<TARGET_FILE:SweepMetalFramework>")
add_dependencies(SweepMetalTests SweepMetalFramework)
