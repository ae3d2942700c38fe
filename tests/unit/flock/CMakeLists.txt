drover_unit_tests(world_fixtures)

# Sixteen lanes are passed differently with AVX-512, but none leaves that file.
set_source_files_properties(kernel_portable.c PROPERTIES COMPILE_OPTIONS -Wno-psabi)

add_subdirectory(standalone)
