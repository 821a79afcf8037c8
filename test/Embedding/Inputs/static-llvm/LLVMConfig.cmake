# The right version, without the targets LLVM and MLIR.
set(LLVM_PACKAGE_VERSION 22.1.0)
