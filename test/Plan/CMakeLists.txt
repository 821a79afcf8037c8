add_executable(SweepPlanTests PlanTest.cpp)
target_link_libraries(SweepPlanTests PRIVATE SweepPlan GTest::gmock_main)
add_test(NAME SweepPlanTests COMMAND SweepPlanTests)
