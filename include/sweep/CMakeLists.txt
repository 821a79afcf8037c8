include_directories(${PROJECT_SOURCE_DIR}/include ${MLIR_INCLUDE_DIRS})
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/Dialect)

set(LLVM_TARGET_DEFINITIONS Dialect/SweepOps.td)
mlir_tablegen(Dialect/SweepOps.h.inc -gen-op-decls)
mlir_tablegen(Dialect/SweepOps.cpp.inc -gen-op-defs)
mlir_tablegen(Dialect/SweepOpsTypes.h.inc -gen-typedef-decls -typedefs-dialect=sweep)
mlir_tablegen(Dialect/SweepOpsTypes.cpp.inc -gen-typedef-defs -typedefs-dialect=sweep)
mlir_tablegen(Dialect/SweepOpsDialect.h.inc -gen-dialect-decls -dialect=sweep)
mlir_tablegen(Dialect/SweepOpsDialect.cpp.inc -gen-dialect-defs -dialect=sweep)
mlir_tablegen(ops.md -gen-dialect-doc -dialect=sweep)

set(LLVM_TARGET_DEFINITIONS Dialect/FoldOpInterface.td)
mlir_tablegen(Dialect/FoldOpInterface.h.inc -gen-op-interface-decls)
mlir_tablegen(Dialect/FoldOpInterface.cpp.inc -gen-op-interface-defs)

set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name Sweep)
mlir_tablegen(Passes.capi.h.inc -gen-pass-capi-header --prefix Sweep)
mlir_tablegen(Passes.capi.cpp.inc -gen-pass-capi-impl --prefix Sweep)
mlir_tablegen(passes.md -gen-pass-doc)

add_public_tablegen_target(SweepIncGen)

# The generated pages are committed, and a test keeps them current.
add_custom_target(sweep-docs
  COMMAND ${CMAKE_COMMAND} -E copy ops.md passes.md ${PROJECT_SOURCE_DIR}/docs
  DEPENDS SweepIncGen)
