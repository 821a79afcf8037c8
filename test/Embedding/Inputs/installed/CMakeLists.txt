cmake_minimum_required(VERSION 3.25)
project(Installed LANGUAGES C CXX)

find_package(Sweep ${WANTED_VERSION} REQUIRED ${WANTED_COMPONENTS})
# A second folder of the user's would ask again.
find_package(Sweep REQUIRED)
include(../CheckTargets.cmake)

add_executable(capi ${TESTS}/CAPI/sweep-capi-test.c)
target_link_libraries(capi PRIVATE Sweep::CAPI)

add_custom_command(OUTPUT rows.h rows.o
  COMMAND Sweep::sweep-compile ${TESTS}/Library/Inputs/rows.mlir --emit header -o rows.h
  COMMAND Sweep::sweep-compile ${TESTS}/Library/Inputs/rows.mlir --emit obj -o rows.o)
add_executable(caller ${TESTS}/Library/Inputs/caller.c rows.h rows.o)
target_include_directories(caller PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(caller PRIVATE Sweep::Call)
