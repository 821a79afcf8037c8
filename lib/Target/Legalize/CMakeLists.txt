sweep_add_library(SweepLegalize
  SOURCES
    CheckLegal.cpp
    EmulateFloats.cpp
    ExpandBitcasts.cpp
    ExpandIntrinsics.cpp
    Normalize.cpp
    Optimize.cpp
    PromoteIntegers.cpp
    Rewrite.cpp
    SplitAggregates.cpp
    SplitIntegers.cpp
    SplitVectors.cpp
    Steps.cpp
  LINK SweepCodeGen)
