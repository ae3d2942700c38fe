# libdrover, shared and static. Either way, only the functions of drover.h can be seen from outside.

include(CMakePackageConfigHelpers)

drover_need(ENET libenet)
drover_need(PROTOBUF_C libprotobuf-c)
drover_need(SODIUM libsodium)
set(system_libraries enet protobuf-c sodium m)

# What it shares with the programs is compiled again, to fail as a library must: see guard.h.
set(top ${PROJECT_SOURCE_DIR})
set(parts common/base/*.c common/geometry/*.c common/motion/*.c common/model/*.c
          common/platform/*.c common/secure/*.c common/net/hub_enet.c proto/*.c client/session/*.c
          client/net/address.c client/net/client.c client/net/credentials.c)
list(TRANSFORM parts PREPEND ${top}/)
file(GLOB parts CONFIGURE_DEPENDS ${parts})
list(REMOVE_ITEM parts ${top}/common/base/memory.c)
file(CREATE_LINK ${top}/client/net ${CMAKE_CURRENT_BINARY_DIR}/client_net SYMBOLIC)

add_library(parts STATIC ${parts})
drover_add_protos(parts)
target_include_directories(parts PUBLIC libc ${top}/common ${top}/client ${top}
                                        ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(parts PUBLIC PkgConfig::ENET PkgConfig::PROTOBUF_C PkgConfig::SODIUM m)
set_target_properties(parts PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # they are linted once

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(api OBJECT ${sources})
target_include_directories(api PUBLIC include)
target_compile_definitions(api PRIVATE DROVER_EXPORTS)
target_link_libraries(api PUBLIC parts)

add_library(drover_shared SHARED)
target_link_libraries(drover_shared PRIVATE api)
set_target_properties(drover_shared PROPERTIES
                      EXPORT_NAME drover VERSION ${PROJECT_VERSION} SOVERSION 0)

if(WIN32)
    # A jump out of a guard has nothing to unwind. gcc checks formats against an older printf().
    target_compile_definitions(parts PUBLIC WIN32_LEAN_AND_MEAN NOGDI NOUSER SODIUM_STATIC
                                            _WIN32_WINNT=0x0A00 __USE_MINGW_SETJMP_NON_SEH)
    target_compile_options(parts PUBLIC -Wno-format)
    target_link_libraries(parts PUBLIC ws2_32 winmm)
    target_link_options(drover_shared PRIVATE -static-libgcc)
    set_target_properties(drover_shared PROPERTIES PREFIX "" IMPORT_PREFIX lib OUTPUT_NAME drover)
    install(TARGETS drover_shared)
    install(FILES include/drover.h TYPE INCLUDE)
    return()
endif()

# ENet keeps a pointer into the library, so it is never unloaded.
target_link_options(drover_shared PRIVATE LINKER:--as-needed LINKER:-z,nodelete)

# An archive hides nothing. So the API and what it uses are linked into one object first, and its
# hidden symbols made local: a program may then have an error_set() of its own.
add_custom_command(OUTPUT drover.o
                   COMMAND ${CMAKE_LINKER} -r -o drover.o $<TARGET_OBJECTS:api> $<TARGET_FILE:parts>
                   COMMAND ${CMAKE_OBJCOPY} --localize-hidden drover.o
                   DEPENDS api $<TARGET_OBJECTS:api> parts
                   COMMAND_EXPAND_LISTS VERBATIM
                   COMMENT "Sealing libdrover.a")
add_library(drover_static STATIC drover.o)
target_link_libraries(drover_static INTERFACE ${system_libraries})
set_target_properties(drover_static PROPERTIES EXPORT_NAME static LINKER_LANGUAGE C)

set_target_properties(drover_shared drover_static PROPERTIES
                      OUTPUT_NAME drover
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                      ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# The package files find everything from where they are, so an installed tree can be moved.
file(RELATIVE_PATH prefix_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH include_from_prefix ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM system_libraries PREPEND -l OUTPUT_VARIABLE private_flags)
list(JOIN private_flags " " private_flags)
configure_file(drover.pc.in drover.pc @ONLY)
write_basic_package_version_file(drover-config-version.cmake COMPATIBILITY SameMajorVersion)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/drover)
install(TARGETS drover_shared drover_static EXPORT drover
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/drover.h TYPE INCLUDE)
install(EXPORT drover NAMESPACE drover:: FILE drover-config.cmake DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/drover-config-version.cmake DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/drover.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(DIRECTORY example DESTINATION ${CMAKE_INSTALL_DOCDIR})
