# sweep_find_mlir(<hint>)
#
# Finds LLVM and MLIR, for Sweep's own build and for SweepConfig.cmake. Sets
# SWEEP_MLIR_PROBLEM to why Sweep cannot use them, or to nothing.
macro(sweep_find_mlir hint)
  # If asked for a version, CMake passes over an LLVM_DIR that has another one,
  # and the user's program ends up with two LLVMs.
  if(LLVM_DIR)
    find_package(LLVM CONFIG)
  elseif(MLIR_DIR)
    find_package(MLIR CONFIG)
  else()
    find_package(LLVM 22.1 CONFIG HINTS "${hint}")
  endif()
  if(LLVM_PACKAGE_VERSION MATCHES "^22\\.1\\.")
    find_package(MLIR CONFIG HINTS "${LLVM_LIBRARY_DIR}/cmake/mlir")
  endif()

  set(SWEEP_MLIR_PROBLEM "")
  if(LLVM_PACKAGE_VERSION AND NOT LLVM_PACKAGE_VERSION MATCHES "^22\\.1\\.")
    string(CONCAT SWEEP_MLIR_PROBLEM
      "Sweep needs LLVM and MLIR 22.1, but found LLVM ${LLVM_PACKAGE_VERSION} in "
      "${LLVM_DIR}. Set LLVM_DIR and MLIR_DIR to the lib/cmake/llvm and "
      "lib/cmake/mlir of version 22.1.")
  elseif(NOT MLIR_FOUND)
    string(CONCAT SWEEP_MLIR_PROBLEM
      "Sweep needs LLVM and MLIR 22.1, but found no such MLIR. Install it (on Debian, "
      "libmlir-22-dev and mlir-22-tools), or set MLIR_DIR to its lib/cmake/mlir.")
  elseif(NOT TARGET MLIR OR NOT TARGET LLVM)
    string(CONCAT SWEEP_MLIR_PROBLEM
      "Sweep needs the shared libMLIR and libLLVM, but the MLIR in ${MLIR_DIR} was "
      "built without them. Build it with -DLLVM_LINK_LLVM_DYLIB=ON.")
  endif()
endmacro()
