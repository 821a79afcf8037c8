sweep_add_library(SweepAir
  SOURCES
    Bitcode.cpp
    Container.cpp
    Legalize.cpp
    Metadata.cpp
    TypedPointers.cpp
  LINK SweepLegalize)
