add_executable(sweep-bench
  sweep-bench/Floor.cpp
  sweep-bench/HostKernels.cpp
  sweep-bench/PlainKernels.cpp
  sweep-bench/sweep-bench.cpp)
target_link_libraries(sweep-bench PRIVATE SweepHarness)
