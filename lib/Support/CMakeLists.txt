sweep_add_mlir_library(SweepSupport
  SOURCES Emitter.cpp PartialLayout.cpp Permute.cpp Storage.cpp
  LINK SweepDialect)
