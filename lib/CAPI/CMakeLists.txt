# The targets of MLIR's C API link its static libraries, which would be a second
# copy beside libMLIR. So this names their archives instead.
sweep_add_mlir_library(SweepCAPI
  SOURCES Compiler.cpp Pipeline.cpp
  LINK
    SweepLibrary
    $<TARGET_FILE:MLIRCAPIRegisterEverything>
    $<TARGET_FILE:MLIRCAPIIR>)
