# The names that docs/embedding.md promises, however Sweep was added.
foreach(name
    Dialect Pipeline Compiler CAPI LLVMPasses Runtime Call Plan
    sweep-opt sweep-compile sweep-run MLIRPlugin LLVMPlugin)
  if(NOT TARGET Sweep::${name})
    message(FATAL_ERROR "There is no Sweep::${name}")
  endif()
endforeach()
