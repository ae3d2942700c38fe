drover_module(nav LINKS geometry)

# Building a tile is many small loops and tests, which gain from being inlined and unrolled.
if(NOT DROVER_COVERAGE AND NOT DROVER_SANITIZE)
    target_compile_options(nav PRIVATE $<$<CONFIG:Release>:-O3>)
endif()
