sweep_add_library(SweepTargetDescription SOURCES Description.cpp Tuning.cpp)

sweep_add_library(SweepCodeGen SOURCES CodeGen.cpp)
find_program(SWEEP_LLD ld.lld HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
target_compile_definitions(SweepCodeGen PRIVATE SWEEP_LLD="${SWEEP_LLD}")

add_subdirectory(Legalize)
add_subdirectory(Metal)
add_subdirectory(SPIRV)

sweep_add_mlir_library(SweepTarget
  SOURCES
    Backend.cpp
    CUDA/CudaBackend.cpp
    CpuMath.cpp
    HIP/HipBackend.cpp
    Host/HostBackend.cpp
    LowerToLLVM.cpp
    Metal/MetalBackend.cpp
    OpenCL/OpenCLBackend.cpp
  LINK SweepAir SweepSPIRV SweepSupport SweepTargetDescription)

set_property(SOURCE CUDA/CudaBackend.cpp
  PROPERTY COMPILE_DEFINITIONS SWEEP_CUDA_ROOT="${SWEEP_CUDA_ROOT}")
set_property(SOURCE HIP/HipBackend.cpp
  PROPERTY COMPILE_DEFINITIONS SWEEP_ROCM_ROOT="${SWEEP_ROCM_ROOT}")
