# libdrover, shared and static. Either way, only the functions of drover.h can be seen from outside.

include(CMakePackageConfigHelpers)

set(system_libraries enet protobuf-c sodium m)

add_library(api OBJECT company.c connection.c reading.c room.c screen.c)
target_include_directories(api PUBLIC include)
target_link_libraries(api PUBLIC client_net)

add_library(drover_shared SHARED)
target_link_libraries(drover_shared PRIVATE api)
target_link_options(drover_shared PRIVATE LINKER:--as-needed)
set_target_properties(drover_shared PROPERTIES
                      EXPORT_NAME drover VERSION ${PROJECT_VERSION} SOVERSION 0)

# An archive hides nothing. So the API and what it uses are linked into one object first, and its
# hidden symbols made local: a program may then have an error_set() of its own.
set(parts client_net session secure net proto os model motion geometry base)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_FILE:\\0>")
list(PREPEND parts $<TARGET_OBJECTS:api>)
add_custom_command(OUTPUT drover.o
                   COMMAND ${CMAKE_LINKER} -r -o drover.o ${parts}
                   COMMAND ${CMAKE_OBJCOPY} --localize-hidden drover.o
                   DEPENDS api ${parts}
                   COMMAND_EXPAND_LISTS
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
