# Labels choose what runs where:
#   heavy    slow, or needs large tools; only with ./dev test --all
#   long     simulates too much to be worth repeating under a sanitizer, or for coverage
#   greedy   keeps two cores busy, as a browser or a build does; two such would starve each other
#   alone    needs the whole machine, so no other test runs beside it
#   threads  runs several threads; the only tests repeated under ThreadSanitizer

drover_need(CMOCKA cmocka)

set(DROVER_TEST_MAPS "$ENV{DROVER_TEST_MAPS}" CACHE PATH "Outside maps to test against, if any")
set(DROVER_TEST_VECTORS "$ENV{DROVER_TEST_VECTORS}" CACHE PATH "Published test vectors, if any")

function(drover_test_properties test)
    set_tests_properties(${test} PROPERTIES LABELS "${ARGN}" TIMEOUT 600 SKIP_RETURN_CODE 77
        ENVIRONMENT "DROVER_BUILD=${PROJECT_BINARY_DIR};DROVER_SOURCE=${PROJECT_SOURCE_DIR};DROVER_SANITIZE=${DROVER_SANITIZE};DROVER_TEST_MAPS=${DROVER_TEST_MAPS};DROVER_TEST_VECTORS=${DROVER_TEST_VECTORS};XDG_STATE_HOME=${PROJECT_BINARY_DIR}/user-state;XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/user-cache;PYTHONDONTWRITEBYTECODE=1")
    if("alone" IN_LIST ARGN)
        set_tests_properties(${test} PROPERTIES RUN_SERIAL TRUE)
    elseif("greedy" IN_LIST ARGN)
        # ./dev gives each core two places. These go first, or the small tests would keep them out.
        set_tests_properties(${test} PROPERTIES PROCESSORS 3 COST 1000)
    endif()
endfunction()

# A test file asks for labels in a comment: "Labels: heavy threads".
function(drover_test_labels file result)
    file(STRINGS ${file} line REGEX "^(//|#) Labels: " LIMIT_COUNT 1)
    string(REGEX REPLACE "^(//|#) Labels: " "" line "${line}")
    string(REPLACE " " ";" line "${line}")
    set(${result} ${line} PARENT_SCOPE)
endfunction()

# drover_unit_tests(TARGET...): each NAME_test.c in this folder as the test FOLDER/NAME, linked with
# the targets. The folder's other C files are its fixtures, offered as the target FOLDER_fixtures.
function(drover_unit_tests)
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    file(GLOB tests CONFIGURE_DEPENDS *_test.c)
    file(GLOB fixtures CONFIGURE_DEPENDS *.c)
    list(REMOVE_ITEM fixtures ${tests})

    add_library(${folder}_fixtures STATIC ${fixtures} ${PROJECT_SOURCE_DIR}/tests/unit/testing.c)
    target_include_directories(${folder}_fixtures PUBLIC ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${folder}_fixtures PUBLIC ${ARGN} PkgConfig::CMOCKA m)

    foreach(file ${tests})
        get_filename_component(name ${file} NAME_WE)
        string(REGEX REPLACE "_test$" "" name ${name})
        add_executable(test_${folder}_${name} ${file})
        target_link_libraries(test_${folder}_${name} PRIVATE ${folder}_fixtures)
        set_target_properties(test_${folder}_${name} PROPERTIES
                              RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
        add_test(NAME ${folder}/${name} COMMAND test_${folder}_${name})
        drover_test_labels(${file} labels)
        drover_test_properties(${folder}/${name} ${labels})
    endforeach()
endfunction()

file(GLOB unit_lists CONFIGURE_DEPENDS unit/*/CMakeLists.txt)
foreach(list ${unit_lists})
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
endforeach()

# System tests drive the built programs. Debian's Python modules belong to /usr/bin/python3.
find_program(DROVER_PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH REQUIRED)
file(GLOB system_tests CONFIGURE_DEPENDS system/*_test.py)
foreach(file ${system_tests})
    get_filename_component(name ${file} NAME_WE)
    string(REGEX REPLACE "_test$" "" name ${name})
    add_test(NAME system/${name} COMMAND ${DROVER_PYTHON} ${file} --verbose)
    drover_test_labels(${file} labels)
    drover_test_properties(system/${name} ${labels})
endforeach()
