# Puts files inside a program.
#
# drover_embed(TARGET SYMBOL FOLDER [FILES path...]) gives the target
#     extern const EmbeddedFile SYMBOL[]; // common/base/embedded.h
# with every file under FOLDER, or with just the FILES, which the build may generate there.

if(CMAKE_SCRIPT_MODE_FILE)
    set(arrays "")
    set(rows "")
    set(index 0)
    string(REPEAT ".." 32 line_of_hex)
    foreach(path ${PATHS})
        file(SIZE ${FOLDER}/${path} size)
        file(READ ${FOLDER}/${path} bytes HEX)
        string(REGEX REPLACE "(${line_of_hex})" "\\1\n" bytes "${bytes}")
        string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
        string(APPEND arrays "static const unsigned char FILE_${index}[] = {\n${bytes}0};\n")
        string(REGEX REPLACE "\\.[^./]*$" "" stem ${path})
        string(APPEND rows "    {\"${path}\", \"${stem}\", (const char *)FILE_${index}, ${size}},\n")
        math(EXPR index "${index} + 1")
    endforeach()
    file(WRITE ${OUTPUT} "#include \"base/embedded.h\"\n${arrays}"
                         "const EmbeddedFile ${SYMBOL}[] = {\n${rows}    {0},\n};\n")
    return()
endif()

function(drover_embed target symbol folder)
    cmake_parse_arguments(PARSE_ARGV 3 arg "" "" FILES)
    set(paths ${arg_FILES})
    if(NOT paths)
        file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
        list(FILTER paths EXCLUDE REGEX "(^|/)[.#]|~$") # what editors leave behind
    endif()
    list(SORT paths)
    list(TRANSFORM paths PREPEND ${folder}/ OUTPUT_VARIABLE inputs)

    set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DFOLDER=${folder} "-DPATHS=${paths}"
                -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${inputs} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        COMMENT "Embedding ${symbol}"
        VERBATIM)
    target_sources(${target} PRIVATE ${output})
endfunction()
