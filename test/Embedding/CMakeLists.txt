# lit builds the examples against an installed copy. They are here for
# clang-tidy, which needs their compile commands and generated headers.
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/tiny-compiler tiny-compiler EXCLUDE_FROM_ALL)
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/c-caller c-caller EXCLUDE_FROM_ALL)
add_custom_target(SweepExampleHeaders ALL)
add_dependencies(SweepExampleHeaders TinyIncGen c-caller)
