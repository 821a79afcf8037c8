find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(SWEEP_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

add_subdirectory(CAPI)
add_subdirectory(Call)
add_subdirectory(Drivers)
add_subdirectory(Embedding)
add_subdirectory(Plan)
add_subdirectory(Runtime)
add_subdirectory(Target/SPIRV)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_test(NAME SweepLit COMMAND ${Python3_EXECUTABLE} ${SWEEP_LIT} --succinct
  --verbose --no-progress-bar ${CMAKE_CURRENT_BINARY_DIR})
# lit uses every core itself.
set_tests_properties(SweepLit PROPERTIES RUN_SERIAL ON TIMEOUT 3600)
