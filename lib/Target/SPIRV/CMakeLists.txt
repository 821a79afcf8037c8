find_package(SPIRV-Tools REQUIRED CONFIG)

sweep_add_library(SweepSPIRV
  SOURCES
    Builtins.cpp
    Emit.cpp
    LowerAtomics.cpp
    LowerMath.cpp
    PrepareModule.cpp
  LINK SPIRV-Tools-static SweepLegalize)
