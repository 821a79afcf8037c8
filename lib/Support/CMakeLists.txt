sweep_add_mlir_library(SweepSupport
  SOURCES Effects.cpp Emitter.cpp PartialLayout.cpp Permute.cpp Storage.cpp
  LINK SweepDialect)
