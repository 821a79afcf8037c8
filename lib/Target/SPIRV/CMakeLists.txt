find_package(SPIRV-Tools REQUIRED CONFIG)

sweep_add_library(SweepSPIRV
  SOURCES
    Builtins.cpp
    CheckLegal.cpp
    Emit.cpp
    ExpandBitcasts.cpp
    ExpandIntrinsics.cpp
    LowerAtomics.cpp
    LowerMath.cpp
    Normalize.cpp
    Optimize.cpp
    PrepareModule.cpp
    PromoteIntegers.cpp
    SplitAggregates.cpp
    SplitIntegers.cpp
    SplitVectors.cpp
  LINK
    SPIRV-Tools-static
    SweepCodeGen
)
