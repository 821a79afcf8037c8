sweep_add_mlir_library(SweepSchedule
  SOURCES
    Combiner.cpp
    CpuColumns.cpp
    CpuRows.cpp
    Device.cpp
    Fold.cpp
    KernelBuilder.cpp
    Lanes.cpp
    Operands.cpp
    Operator.cpp
    SchedulePass.cpp
    SimtKernels.cpp
    StaticPlans.cpp
    Team.cpp
    Tiles.cpp
  LINK SweepPlan SweepSupport SweepTargetDescription)
