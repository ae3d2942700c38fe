# How every C file is compiled.

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Assertions stay on: a server that carries on with a broken invariant stores a broken world.
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")

add_compile_definitions(_GNU_SOURCE DROVER_VERSION="${PROJECT_VERSION}")

# A fused multiply-add rounds once where the plain form rounds twice, so the world's bits would
# depend on the compiler and the processor.
add_compile_options(-ffp-contract=off -fno-math-errno)

add_compile_options(-Wall -Wextra -Wshadow -Wundef -Wformat=2 -Wvla
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    # Messages are cut to fit their buffers on purpose.
    add_compile_options(-Wno-format-truncation)
endif()
if(DROVER_WERROR)
    add_compile_options(-Werror)
endif()

if(DROVER_SANITIZE)
    add_compile_definitions(DROVER_SANITIZED)
    add_compile_options(-O1 -fsanitize=${DROVER_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${DROVER_SANITIZE})
endif()

if(DROVER_COVERAGE)
    add_compile_options(-Og --coverage)
    add_link_options(--coverage)
endif()
