# Compiled libraries link this too, so it uses neither LLVM nor libstdc++.
add_library(SweepPlan STATIC
  Chain.cpp CpuGrid.cpp CpuKernel.cpp Plan.cpp SimtGrid.cpp SimtKernel.cpp)
target_link_libraries(SweepPlan PUBLIC SweepHeaders)
target_compile_options(SweepPlan PRIVATE -fno-exceptions -fvisibility=hidden)
sweep_export(SweepPlan Runtime)
