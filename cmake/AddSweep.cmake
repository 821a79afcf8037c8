# sweep_add_library(<name> SOURCES <file>... [LINK <library>...])
#
# A static library on the shared libLLVM, fit for linking into a plugin.
function(sweep_add_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_SOURCES})
  target_link_libraries(${name} PUBLIC SweepHeaders LLVM ${ARG_LINK})
endfunction()

# Adds the shared libMLIR, the generated headers and the precompiled ones.
function(sweep_use_mlir name)
  target_link_libraries(${name} PUBLIC SweepHeaders MLIR LLVM)
  target_precompile_headers(${name} REUSE_FROM SweepPrecompiled)
  add_dependencies(${name} SweepIncGen)
endfunction()

function(sweep_add_mlir_library name)
  sweep_add_library(${name} ${ARGN})
  sweep_use_mlir(${name})
endfunction()
