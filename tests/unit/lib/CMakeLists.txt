add_library(heap STATIC ${PROJECT_SOURCE_DIR}/client/lib/heap.c)
target_include_directories(heap PUBLIC ${PROJECT_SOURCE_DIR}/client/lib)
drover_unit_tests(heap)
