# tests/system/compilers_test.py builds this with other compilers. The target is for the linter.
add_executable(test_flock_standalone EXCLUDE_FROM_ALL main.c)
target_link_libraries(test_flock_standalone PRIVATE flock_fixtures)
set_target_properties(test_flock_standalone PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
