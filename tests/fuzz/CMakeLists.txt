# Each NAME_fuzz.c is the libFuzzer program fuzz-bin/NAME. It starts from corpus/NAME and from what
# main.c makes, with the dictionary words/NAME.dict. Other builds only compile them, for the linter.

file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzz.c)
file(GLOB fixtures CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM fixtures ${fuzzers} ${CMAKE_CURRENT_SOURCE_DIR}/main.c)

add_library(fuzz_fixtures STATIC ${fixtures})
target_include_directories(fuzz_fixtures PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fuzz_fixtures PUBLIC world_inside scene_inside ops client_net)
include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
drover_embed(fuzz_fixtures FUZZ_SCENES ${CMAKE_CURRENT_SOURCE_DIR}/corpus/scene)

# Watching comparisons helps with parsers. In the simulation it would only take most of the time.
if(DROVER_SANITIZE MATCHES fuzzer)
    foreach(module base geometry motion herding world)
        target_compile_options(${module} PRIVATE -fno-sanitize-coverage=trace-cmp)
    endforeach()
endif()

add_executable(fuzz_seeds main.c)
target_link_libraries(fuzz_seeds PRIVATE fuzz_fixtures)
set_target_properties(fuzz_seeds PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(seeds ${PROJECT_BINARY_DIR}/fuzz-seeds)
file(MAKE_DIRECTORY ${seeds})
add_custom_target(fuzzers COMMAND fuzz_seeds WORKING_DIRECTORY ${seeds})
foreach(file ${fuzzers})
    get_filename_component(name ${file} NAME_WE)
    string(REGEX REPLACE "_fuzz$" "" name ${name})
    if(DROVER_SANITIZE MATCHES fuzzer)
        add_executable(fuzz_${name} ${file})
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
        set_target_properties(fuzz_${name} PROPERTIES OUTPUT_NAME ${name}
                              RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz-bin)
    else()
        add_library(fuzz_${name} OBJECT ${file})
    endif()
    if(name STREQUAL typed)
        target_include_directories(fuzz_typed PRIVATE ${PROJECT_SOURCE_DIR}/tests)
        target_link_libraries(fuzz_typed PRIVATE bots client_net commands)
    else()
        target_link_libraries(fuzz_${name} PRIVATE fuzz_fixtures)
    endif()
    add_dependencies(fuzzers fuzz_${name})
endforeach()
