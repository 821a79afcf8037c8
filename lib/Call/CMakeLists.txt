# Linked into every compiled library, with no C++ runtime beside it.
add_library(SweepCall STATIC
  Buffers.cpp
  CheckOp.cpp
  Entry.cpp
  Overlap.cpp
  Params.cpp
  $<TARGET_OBJECTS:SweepPlan>)
target_link_libraries(SweepCall PUBLIC SweepHeaders INTERFACE sweep_rt m)
target_compile_options(SweepCall PRIVATE -fno-exceptions -fvisibility=hidden)
sweep_export(SweepCall Runtime)
# UBSan reads the word before a callee, and generated code may start a mapping.
if(SWEEP_SANITIZE)
  target_compile_options(SweepCall PRIVATE -fno-sanitize=function)
endif()
