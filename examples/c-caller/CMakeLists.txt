cmake_minimum_required(VERSION 3.25)
project(CCaller LANGUAGES C)

# An installed Sweep, unless a parent project has added its sources.
if(NOT TARGET Sweep::Runtime)
  find_package(Sweep 0.1 REQUIRED COMPONENTS Runtime)
endif()
find_package(OpenCL REQUIRED)

set(KERNEL_TARGET opencl:gpu CACHE STRING "opencl:gpu runs on any device; see also opencl:cpu")
set(source ${CMAKE_CURRENT_SOURCE_DIR}/prefix_sum.mlir)
set(header ${CMAKE_CURRENT_BINARY_DIR}/prefix_sum.h)
set(library ${CMAKE_CURRENT_BINARY_DIR}/libprefix_sum.so)
add_custom_command(OUTPUT ${header} ${library}
  COMMAND Sweep::sweep-compile ${source} --target ${KERNEL_TARGET} --emit header -o ${header}
  COMMAND Sweep::sweep-compile ${source} --target ${KERNEL_TARGET} -o ${library}
  DEPENDS ${source} Sweep::sweep-compile
  VERBATIM)

add_executable(c-caller main.c ${header})
target_include_directories(c-caller PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(c-caller PRIVATE ${library} Sweep::Runtime OpenCL::OpenCL)
