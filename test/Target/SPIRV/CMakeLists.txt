add_executable(sweep-spirv-test sweep-spirv-test.cpp)
target_link_libraries(sweep-spirv-test PRIVATE SweepSPIRV)
