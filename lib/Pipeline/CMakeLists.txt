sweep_add_mlir_library(SweepPipeline
  SOURCES Bufferize.cpp Pipeline.cpp
  LINK SweepFuse SweepImport SweepReference SweepRewrites SweepSchedule)
