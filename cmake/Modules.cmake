# Turns folders into targets.

find_package(PkgConfig REQUIRED)

# drover_need(NAME PKG...): the first of these system libraries that is there, as the target
# PkgConfig::NAME.
function(drover_need name package)
    if(NOT TARGET PkgConfig::${name})
        pkg_search_module(${name} QUIET IMPORTED_TARGET GLOBAL ${package} ${ARGN})
        if(NOT ${name}_FOUND)
            message(FATAL_ERROR "The library ${package} is missing. ./dev build installs it.")
        endif()
    endif()
endfunction()

# drover_module(NAME [LINKS target...]): every C file under this folder as the library NAME, with
# headers that are included as "NAME/file.h".
#
# That spelling resolves through a folder that holds one link, to this module alone. So an include
# of a module that is not among the LINKS, or theirs, does not compile.
function(drover_module name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINKS)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
    list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
    file(GLOB inner_lists */CMakeLists.txt) # such a folder is a module of its own
    foreach(inner ${inner_lists})
        get_filename_component(inner ${inner} DIRECTORY)
        file(GLOB_RECURSE theirs ${inner}/*.c)
        list(REMOVE_ITEM sources ${theirs})
    endforeach()

    set(include_root ${PROJECT_BINARY_DIR}/include/${name})
    file(MAKE_DIRECTORY ${include_root})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${name} SYMBOLIC)

    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PUBLIC ${include_root})
    target_link_libraries(${name} PUBLIC ${arg_LINKS})
endfunction()

# drover_layered_module(NAME LAYERS folder... [LINKS target...]): a module that shows others only
# the headers that lie directly in it. Its folders see those, themselves and the layers before
# them. Tests that need to see every folder link NAME_inside.
function(drover_layered_module name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LAYERS;LINKS")
    set(here ${CMAKE_CURRENT_SOURCE_DIR})
    set(roots ${PROJECT_BINARY_DIR}/include/${name}_layers)
    file(REMOVE_RECURSE ${roots})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PUBLIC ${roots}/public)
    target_link_libraries(${name} PUBLIC ${arg_LINKS})
    add_library(${name}_inside INTERFACE)
    target_link_libraries(${name}_inside INTERFACE ${name})

    file(MAKE_DIRECTORY ${roots}/public/${name})
    file(GLOB headers RELATIVE ${here} CONFIGURE_DEPENDS *.h)
    foreach(header ${headers})
        file(CREATE_LINK ${here}/${header} ${roots}/public/${name}/${header} SYMBOLIC)
    endforeach()

    file(GLOB folders RELATIVE ${here} */*.c)
    list(TRANSFORM folders REPLACE "/.*" "")
    list(PREPEND folders ${arg_LAYERS})
    list(REMOVE_DUPLICATES folders)
    set(below "")
    foreach(folder ${folders})
        file(MAKE_DIRECTORY ${roots}/${folder}/${name})
        file(CREATE_LINK ${here}/${folder} ${roots}/${folder}/${name}/${folder} SYMBOLIC)
        file(GLOB_RECURSE own ${folder}/*.c)
        set_property(SOURCE ${own} PROPERTY INCLUDE_DIRECTORIES ${roots}/${folder} ${below})
        target_include_directories(${name}_inside INTERFACE ${roots}/${folder})
        if(folder IN_LIST arg_LAYERS)
            list(APPEND below ${roots}/${folder})
        endif()
    endforeach()
endfunction()

# drover_program(NAME MODULE): this folder's main.c and MODULE as an installed program.
function(drover_program name module)
    add_executable(${name} main.c)
    target_link_libraries(${name} PRIVATE ${module})
    install(TARGETS ${name})
endfunction()
