cmake_minimum_required(VERSION 3.22)
project(drover VERSION 0.2.0 DESCRIPTION "An authoritative server for herding games" LANGUAGES C)

option(DROVER_SERVER "Build the programs; without them there is only libdrover" ON)
option(DROVER_VIEWER "Build drover-view, which needs SDL2" ON)
option(DROVER_TESTS "Build the tests, which need cmocka" OFF)
option(DROVER_BENCH "Build the benchmarks, which need their peers" OFF)
option(DROVER_WERROR "Treat warnings as errors" OFF)
option(DROVER_COVERAGE "Count the lines that run, for gcov" OFF)
set(DROVER_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Modules.cmake)
include(cmake/Protos.cmake)

if(NOT DROVER_SERVER)
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
    add_subdirectory(client/lib)
    return()
endif()

# In the order that data flows. A folder can include only from those that it links.
foreach(folder
        common/base common/geometry common/motion common/model common/herding common/os
        common/platform common/net common/secure common/source common/media common/nav
        common/sandbox common/bot_script
        proto common/stored
        server/scene server/crowd server/world server/replication server/storage
        server/room server/gateway server/lobby server/ops server/host server/commands
        client/session client/net client/lib client/bots client/view)
    # The viewer and the library are packaged apart, so that a server needs neither.
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME server)
    if(folder STREQUAL client/view)
        set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME view)
    elseif(folder STREQUAL client/lib)
        set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
    endif()
    add_subdirectory(${folder})
endforeach()

if(DROVER_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(DROVER_TESTS OR DROVER_SANITIZE MATCHES fuzzer)
    add_subdirectory(tests/fuzz)
endif()
if(DROVER_BENCH)
    add_subdirectory(tests/bench)
endif()

add_subdirectory(packaging)
