sweep_add_mlir_library(SweepImport
  SOURCES
    Arithmetic.cpp
    Broadcasts.cpp
    Choice.cpp
    ChoiceProof.cpp
    Elementwise.cpp
    ImportPass.cpp
    Init.cpp
    Reduction.cpp
    Scalars.cpp
    Selection.cpp
    Serial.cpp
    Softmax.cpp
    Source.cpp
    Step.cpp
  LINK SweepSupport)
