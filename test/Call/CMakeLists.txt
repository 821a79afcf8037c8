add_executable(SweepCallTests CpuFeaturesTest.cpp OverlapTest.cpp)
target_include_directories(SweepCallTests PRIVATE ${PROJECT_SOURCE_DIR}/lib/Call)
target_link_libraries(SweepCallTests PRIVATE SweepCall GTest::gtest_main)
add_test(NAME SweepCallTests COMMAND SweepCallTests)
