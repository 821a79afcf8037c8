# MLIR's headers take most of each file's compile time.
file(CONFIGURE OUTPUT Precompiled.cpp CONTENT "")
add_library(SweepPrecompiled OBJECT ${CMAKE_CURRENT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(SweepPrecompiled PUBLIC SweepHeaders)
target_precompile_headers(SweepPrecompiled PRIVATE
  <mlir/Dialect/Arith/IR/Arith.h>
  <mlir/Dialect/Complex/IR/Complex.h>
  <mlir/Dialect/Func/IR/FuncOps.h>
  <mlir/Dialect/GPU/IR/GPUDialect.h>
  <mlir/Dialect/LLVMIR/LLVMDialect.h>
  <mlir/Dialect/Math/IR/Math.h>
  <mlir/Dialect/MemRef/IR/MemRef.h>
  <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/Dialect/Vector/IR/VectorOps.h>
  <mlir/Pass/PassManager.h>
  <mlir/Transforms/DialectConversion.h>)

add_subdirectory(Dialect)
add_subdirectory(Plan)
add_subdirectory(Support)
add_subdirectory(Import)
add_subdirectory(Fuse)
add_subdirectory(Schedule)
add_subdirectory(Target)
add_subdirectory(Rewrites)
add_subdirectory(LLVMPasses)
add_subdirectory(Reference)
add_subdirectory(Pipeline)
add_subdirectory(Call)
add_subdirectory(Library)
add_subdirectory(CAPI)
