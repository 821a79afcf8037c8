sweep_add_mlir_library(SweepFuse
  SOURCES
    ChainPass.cpp
    Consumers.cpp
    Dataflow.cpp
    Draft.cpp
    FusePass.cpp
    Producers.cpp
    Siblings.cpp
  LINK SweepSupport)
