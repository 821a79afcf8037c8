sweep_add_library(SweepTargetDescription SOURCES Description.cpp Tuning.cpp)

sweep_add_library(SweepCodeGen
  SOURCES CodeGen.cpp Legalize/EmulateFloats.cpp Legalize/Rewrite.cpp)

add_subdirectory(SPIRV)

sweep_add_mlir_library(SweepTarget
  SOURCES
    Backend.cpp
    CUDA/CudaBackend.cpp
    CpuMath.cpp
    Host/HostBackend.cpp
    LowerToLLVM.cpp
    OpenCL/OpenCLBackend.cpp
  LINK SweepSPIRV SweepSupport SweepTargetDescription)

set(cuda_root /usr/local/cuda)
if(CUDAToolkit_FOUND)
  cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH cuda_root)
endif()
set_property(SOURCE CUDA/CudaBackend.cpp
  PROPERTY COMPILE_DEFINITIONS SWEEP_CUDA_ROOT="${cuda_root}")
