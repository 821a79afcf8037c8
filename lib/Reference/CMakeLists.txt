sweep_add_mlir_library(SweepReference
  SOURCES ErrorBound.cpp LowerToLoops.cpp WideOperator.cpp
  LINK SweepDialect)
