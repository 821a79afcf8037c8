cmake_minimum_required(VERSION 3.25)
project(TinyCompiler LANGUAGES C CXX)

# An installed Sweep, unless a parent project has added its sources.
if(NOT TARGET Sweep::Compiler)
  find_package(Sweep 0.1 REQUIRED)
endif()

find_package(MLIR REQUIRED CONFIG)
list(APPEND CMAKE_MODULE_PATH ${LLVM_CMAKE_DIR} ${MLIR_CMAKE_DIR})
include(AddLLVM)
include(AddMLIR)

set(LLVM_TARGET_DEFINITIONS Tiny.td)
foreach(kind dialect-decls dialect-defs op-decls op-defs)
  mlir_tablegen(tiny-${kind}.inc -gen-${kind} EXTRA_INCLUDES ${MLIR_INCLUDE_DIRS})
endforeach()
add_public_tablegen_target(TinyIncGen)

add_executable(tinyc tinyc.cpp)
add_dependencies(tinyc TinyIncGen)
target_include_directories(tinyc SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(tinyc PRIVATE
  SWEEP_LIBRARY_DIR="$<TARGET_FILE_DIR:Sweep::Runtime>")
target_link_libraries(tinyc PRIVATE Sweep::Compiler)
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(tinyc PRIVATE -fno-rtti)
endif()
