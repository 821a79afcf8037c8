sweep_add_mlir_library(SweepRewrites
  SOURCES
    ExpandBroadcast.cpp
    LowerKernelOps.cpp
    PartialMemory.cpp
    SelectPartials.cpp
    WidenFlags.cpp
  LINK SweepSupport)
