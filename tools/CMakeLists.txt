add_executable(sweep-opt sweep-opt/sweep-opt.cpp)
target_link_libraries(sweep-opt PRIVATE SweepPipeline)

add_executable(sweep-compile sweep-compile/sweep-compile.cpp)
target_link_libraries(sweep-compile PRIVATE SweepLibrary)

add_library(SweepMLIRPlugin MODULE mlir-plugin/Plugin.cpp)
target_link_libraries(SweepMLIRPlugin PRIVATE SweepPipeline)
add_library(SweepLLVMPlugin MODULE llvm-plugin/Plugin.cpp)
target_link_libraries(SweepLLVMPlugin PRIVATE SweepLLVMPasses)
set_target_properties(SweepMLIRPlugin SweepLLVMPlugin PROPERTIES
  PREFIX "" COMPILE_DEFINITIONS SWEEP_VERSION="${PROJECT_VERSION}")

add_subdirectory(sweep-run)
add_dependencies(sweep-run sweep-compile)

foreach(tool sweep-opt sweep-compile sweep-run SweepMLIRPlugin SweepLLVMPlugin)
  sweep_export(${tool} Runtime)
endforeach()
