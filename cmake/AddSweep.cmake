# sweep_export(<target> <Runtime|Compiler> [AS <name>])
#
# Offers a target to other projects as Sweep::<name>, installed or not, in that
# component of the package. The default name is the target's without "Sweep".
function(sweep_export target component)
  cmake_parse_arguments(ARG "" "AS" "" ${ARGN})
  if(NOT ARG_AS)
    string(REGEX REPLACE "^Sweep" "" ARG_AS ${target})
  endif()
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "EXECUTABLE")
    add_executable(Sweep::${ARG_AS} ALIAS ${target})
  else()
    add_library(Sweep::${ARG_AS} ALIAS ${target})
  endif()
  # The build folder has the layout of an installed copy. It is always "lib",
  # because sweep-compile looks there.
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN/../lib)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${ARG_AS} BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
  if(SWEEP_INSTALL)
    install(TARGETS ${target} EXPORT Sweep${component}Targets
      RUNTIME DESTINATION bin
      LIBRARY DESTINATION lib
      ARCHIVE DESTINATION lib
      INCLUDES DESTINATION include)
  endif()
endfunction()

# sweep_add_library(<name> [AS <name>] SOURCES <file>... [LINK <library>...])
#
# An exported static library on the shared libLLVM, fit for linking into a plugin.
function(sweep_add_library name)
  cmake_parse_arguments(ARG "" "AS" "SOURCES;LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_SOURCES})
  target_link_libraries(${name} PUBLIC SweepHeaders LLVM ${ARG_LINK})
  target_compile_features(${name} PUBLIC cxx_std_20)
  sweep_export(${name} Compiler AS ${ARG_AS})
endfunction()

# Adds the shared libMLIR, the generated headers and the precompiled ones.
function(sweep_use_mlir name)
  target_link_libraries(${name} PUBLIC SweepHeaders MLIR LLVM)
  target_precompile_headers(${name} REUSE_FROM SweepPrecompiled)
  add_dependencies(${name} SweepIncGen)
endfunction()

function(sweep_add_mlir_library name)
  sweep_add_library(${name} ${ARGN})
  sweep_use_mlir(${name})
endfunction()
