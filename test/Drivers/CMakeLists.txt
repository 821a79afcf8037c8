find_package(Boost REQUIRED CONFIG COMPONENTS context)

add_library(SweepMockDriver SHARED
  MockDriver.cpp
  Simulator/Instrument.cpp
  Simulator/Memory.cpp
  Simulator/Ordering.cpp
  Simulator/Retarget.cpp
  Simulator/Simulator.cpp
  Simulator/StandIns.cpp
  Simulator/Workgroup.cpp)
target_include_directories(SweepMockDriver PUBLIC .)
target_link_libraries(SweepMockDriver PRIVATE
  Boost::context SweepLegalize ${CMAKE_DL_LIBS})

# Each mock is written against its vendor's header, so that it checks the
# runtime's own declarations instead of repeating them. It stays out of the
# shared library folder, where the tools would take it for a driver.
function(add_mock_driver vendor file)
  add_library(SweepMock${vendor} SHARED Mock${vendor}.cpp)
  set_target_properties(SweepMock${vendor} PROPERTIES
    PREFIX "" OUTPUT_NAME ${file} SUFFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock)
  target_link_libraries(SweepMock${vendor} PUBLIC SweepMockDriver)
  # The runtime calls it through its own spellings of the same C types.
  target_compile_options(SweepMock${vendor} PRIVATE
    $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
endfunction()

if(EXISTS ${SWEEP_CUDA_ROOT}/include/cuda.h)
  add_mock_driver(Cuda libcuda.so.1)
  target_include_directories(SweepMockCuda SYSTEM PUBLIC ${SWEEP_CUDA_ROOT}/include)
else()
  message(STATUS "No cuda.h: leaving out the mock of CUDA's driver")
endif()

add_mock_driver(Hip libamdhip64.so.7)
target_compile_definitions(SweepMockHip PUBLIC __HIP_PLATFORM_AMD__)
add_mock_driver(LevelZero libze_loader.so.1)

# The runtime opens Metal by a path, which matches a loaded library of that
# name. So an empty one with that name lends the mock's symbols.
add_mock_driver(Metal libMockMetal.so)
file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
add_library(SweepMetalFramework MODULE ${CMAKE_CURRENT_BINARY_DIR}/Empty.cpp)
set_target_properties(SweepMetalFramework PROPERTIES
  PREFIX "" OUTPUT_NAME Metal LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock)
target_link_options(SweepMetalFramework PRIVATE LINKER:--no-as-needed
  LINKER:-soname,/System/Library/Frameworks/Metal.framework/Metal)
target_link_libraries(SweepMetalFramework PRIVATE SweepMockMetal)

# The runtime, with the simulator for its host device.
add_library(SweepMockHost SHARED
  MockHost.cpp "$<FILTER:$<TARGET_OBJECTS:sweep_rt>,EXCLUDE,HostDriver>")
set_target_properties(SweepMockHost PROPERTIES OUTPUT_NAME sweep_rt
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock-host)
target_link_libraries(SweepMockHost PRIVATE
  SweepHeaders SweepMockDriver sweep_rt_headers LLVM)

# sweep-run starts the sweep-compile that lies beside it.
set(tools ${PROJECT_BINARY_DIR}/simulated-bin)
add_custom_command(OUTPUT ${tools}/sweep-run
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:sweep-run> ${tools}/sweep-run
  DEPENDS sweep-run)
add_custom_target(SweepSimulatedTools ALL DEPENDS ${tools}/sweep-run)
configure_file(Inputs/keep-ir.sh ${tools}/sweep-compile COPYONLY)
