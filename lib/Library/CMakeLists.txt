sweep_add_mlir_library(SweepLibrary AS Compiler
  SOURCES
    Body.cpp
    Checks.cpp
    Compiler.cpp
    EntryPoints.cpp
    Header.cpp
    HostCode.cpp
    Interface.cpp
    Launches.cpp
    Link.cpp
    Memory.cpp
    Views.cpp
  LINK SweepPipeline SweepTarget)
# It links these into each library.
add_dependencies(SweepLibrary SweepCall sweep_rt)

find_library(SWEEP_BUILTINS NAMES clang_rt.builtins-x86_64 clang_rt.builtins
  HINTS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/lib
  PATH_SUFFIXES linux ${LLVM_HOST_TRIPLE} REQUIRED)
find_library(SWEEP_LIBM libm.so.6 REQUIRED)
find_library(SWEEP_LIBMVEC libmvec.so.1 REQUIRED)
find_library(SWEEP_LIBC libc.so.6 REQUIRED)
# An instrumented libSweepCall finds its sanitizer in the calling program.
set(SWEEP_UNDEFINED --no-undefined)
if(SWEEP_SANITIZE)
  set(SWEEP_UNDEFINED -zundefs)
endif()
foreach(name SWEEP_BUILTINS SWEEP_LIBMVEC SWEEP_LIBM SWEEP_LIBC SWEEP_UNDEFINED)
  set_property(SOURCE Link.cpp APPEND PROPERTY COMPILE_DEFINITIONS ${name}="${${name}}")
endforeach()
