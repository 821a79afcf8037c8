sweep_add_mlir_library(SweepFuse
  SOURCES
    Consumers.cpp
    Dataflow.cpp
    Draft.cpp
    FusePass.cpp
    Producers.cpp
    Siblings.cpp
  LINK SweepSupport)
