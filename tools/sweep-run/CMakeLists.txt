add_library(SweepHarness STATIC
  Benchmark.cpp
  Check.cpp
  Compare.cpp
  Context.cpp
  DeviceTensor.cpp
  HostArray.cpp
  Inputs.cpp
  Invocation.cpp
  Layout.cpp
  Library.cpp
  Literal.cpp
  Npy.cpp
  OutputFiles.cpp
  Print.cpp
  Random.cpp
  Rotation.cpp
  ScalarType.cpp)
target_compile_features(SweepHarness PUBLIC cxx_std_20)
target_include_directories(SweepHarness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
set_property(SOURCE OutputFiles.cpp PROPERTY INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include)
target_include_directories(SweepHarness SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})

# PoCL brings its own LLVM and crashes if it sees the symbols of another, so
# ours is static and hidden. Naming the archives instead of their targets leaves
# out Z3, zlib and zstd, which nothing here calls.
target_link_libraries(SweepHarness PUBLIC
  sweep_rt
  $<TARGET_FILE:LLVMSupport>
  $<TARGET_FILE:LLVMDemangle>
  ${CMAKE_DL_LIBS})
# Excluding ALL would hide a sanitizer's runtime from libsweep_rt too.
target_link_options(SweepHarness INTERFACE
  LINKER:--exclude-libs,libLLVMSupport.a:libLLVMDemangle.a
  LINKER:--gc-sections LINKER:--as-needed)

add_executable(sweep-run sweep-run.cpp)
target_link_libraries(sweep-run PRIVATE SweepHarness)
