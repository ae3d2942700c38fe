# One program holds every benchmark. NAME_bench.c defines `const Benchmark NAME_benchmark`, and is
# listed with no more ado. The other C and C++ files here are compiled in with it. A benchmark that
# needs more, such as a peer's library, adds it to the target `bench` in NAME_bench.cmake.

enable_language(CXX)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g1")

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(bench ${sources})
set_target_properties(bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench-bin)
target_include_directories(bench PRIVATE ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(bench PRIVATE world_inside)
string(REPLACE GNU GCC compiler "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
target_compile_definitions(bench PRIVATE BENCH_PROGRAMS="${PROJECT_BINARY_DIR}/bin"
                                         BENCH_COMPILER="${compiler}"
                                         BENCH_SOURCE="${PROJECT_SOURCE_DIR}")

file(GLOB names RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_bench.c)
list(TRANSFORM names REPLACE "^(.*)_bench\\.c$" "BENCHMARK(\\1)")
list(JOIN names "\n" names)
file(CONFIGURE OUTPUT benchmarks.inc CONTENT "${names}\n")

file(GLOB extra_rules CONFIGURE_DEPENDS *_bench.cmake)
foreach(rules ${extra_rules})
    include(${rules})
endforeach()
