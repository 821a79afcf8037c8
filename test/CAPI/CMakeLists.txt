add_executable(sweep-capi-test sweep-capi-test.c)
target_link_libraries(sweep-capi-test PRIVATE Sweep::CAPI)
