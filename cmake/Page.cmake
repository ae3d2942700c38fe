# Builds the browser client and puts it inside a program.
#
# drover_embed_page(TARGET) gives the target
#     extern const EmbeddedFile PAGE_FILES[]; // common/base/embedded.h
# The list is empty if DROVER_PAGE is off or the npm packages cannot be had.

# All build folders share client/web's packages and generated sources, so they take turns. The lock
# is the calling function's. A tree that cannot be written has nothing to guard.
macro(drover_lock_web web)
    file(LOCK ${web}/.build-lock GUARD FUNCTION RESULT_VARIABLE ignored)
endmacro()

function(drover_build_page node web page)
    drover_lock_web(${web})
    execute_process(COMMAND ${node} ${web}/build.mjs ${page} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
    drover_build_page(${NODE} ${WEB} ${PAGE})
    return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Embed.cmake)

option(DROVER_PAGE "Build the browser client into the server, which needs npm" ON)

# Installs the packages if they are missing or stale. Sets `result` to why it cannot, or to "".
function(drover_install_npm_packages web result)
    set(${result} "" PARENT_SCOPE)
    find_program(DROVER_NODE node)
    find_program(DROVER_NPM npm)
    if(NOT DROVER_NODE OR NOT DROVER_NPM)
        set(${result} "npm is not installed" PARENT_SCOPE)
        return()
    endif()
    drover_lock_web(${web})
    # npm writes the second file at the end of an install.
    if(${web}/package-lock.json IS_NEWER_THAN ${web}/node_modules/.package-lock.json)
        message(STATUS "Installing the npm packages of client/web")
        execute_process(COMMAND ${DROVER_NPM} ci --no-audit --no-fund --fetch-retries=0
                        WORKING_DIRECTORY ${web} TIMEOUT 300 RESULT_VARIABLE status
                        OUTPUT_QUIET ERROR_QUIET)
        if(NOT status EQUAL 0)
            set(${result} "\"npm ci\" failed in client/web" PARENT_SCOPE)
        endif()
    endif()
endfunction()

function(drover_embed_page target)
    set(web ${PROJECT_SOURCE_DIR}/client/web)
    set(page ${PROJECT_BINARY_DIR}/page)
    set(obstacle "DROVER_PAGE is off")
    if(DROVER_PAGE)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${web}/package-lock.json)
        drover_install_npm_packages(${web} obstacle)
    endif()
    if(obstacle)
        message(STATUS "building without the browser client: ${obstacle}")
        file(REMOVE_RECURSE ${page})
        set(empty ${CMAKE_CURRENT_BINARY_DIR}/no_page.c)
        file(CONFIGURE OUTPUT ${empty} CONTENT
             "#include \"base/embedded.h\"\nconst EmbeddedFile PAGE_FILES[] = {{0}};\n")
        target_sources(${target} PRIVATE ${empty})
        return()
    endif()

    set(files game.js icon.svg index.html style.css)
    list(TRANSFORM files PREPEND ${page}/ OUTPUT_VARIABLE outputs)
    # The folders are named, so that the generated sources do not count as a change.
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${web}/page/* ${web}/common/* ${web}/src/art/*
         ${web}/src/hud/* ${web}/src/picture/* ${web}/src/sound/* ${PROJECT_SOURCE_DIR}/art/*
         ${PROJECT_SOURCE_DIR}/proto/*.proto)
    file(GLOB top_sources CONFIGURE_DEPENDS ${web}/src/*.ts ${web}/package/src/*.ts
         ${web}/package/src/secure/*)
    add_custom_command(OUTPUT ${outputs}
                       COMMAND ${CMAKE_COMMAND} -DNODE=${DROVER_NODE} -DWEB=${web} -DPAGE=${page}
                               -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
                       DEPENDS ${sources} ${top_sources} ${web}/build.mjs ${web}/package-lock.json
                       COMMENT "Building the browser client"
                       VERBATIM)
    drover_embed(${target} PAGE_FILES ${page} FILES ${files})
endfunction()
