# The towns are those that the tests drive in.
target_sources(bench PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit/vehicle/roads.c)
