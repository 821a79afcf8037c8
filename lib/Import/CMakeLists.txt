sweep_add_mlir_library(SweepImport
  SOURCES
    Arithmetic.cpp
    Choice.cpp
    ChoiceProof.cpp
    Elementwise.cpp
    ImportPass.cpp
    Init.cpp
    Reduction.cpp
    Selection.cpp
    Serial.cpp
    Source.cpp
    Step.cpp
  LINK SweepSupport)
