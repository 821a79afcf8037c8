sweep_add_mlir_library(SweepPipeline
  SOURCES Bufferize.cpp Pipeline.cpp
  LINK SweepReference SweepRewrites SweepSchedule)
