# Installs all but the targets, which sweep_export installs, and packs the result.

include(CMakePackageConfigHelpers)

set(includeDir include)
set(configDir lib/cmake/Sweep)

install(DIRECTORY include/ runtime/include/ ${PROJECT_BINARY_DIR}/include/
  DESTINATION ${includeDir}
  FILES_MATCHING PATTERN *.h PATTERN *.inc PATTERN *.td PATTERN CMakeFiles EXCLUDE)
install(FILES LICENSE DESTINATION share/doc/Sweep)

foreach(component Runtime Compiler)
  install(EXPORT Sweep${component}Targets NAMESPACE Sweep:: DESTINATION ${configDir})
endforeach()
# Not in the build folder's top, where find_package would take them for a package.
configure_package_config_file(cmake/SweepConfig.cmake.in package/SweepConfig.cmake
  INSTALL_DESTINATION ${configDir} PATH_VARS includeDir)
write_basic_package_version_file(package/SweepConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/package/SweepConfig.cmake
  ${PROJECT_BINARY_DIR}/package/SweepConfigVersion.cmake
  cmake/SweepFindMLIR.cmake
  DESTINATION ${configDir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME sweep-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Reduce and scan as a compiler")
  include(CPack)
endif()
