# What is installed beside the programs, and the Debian packages.

install(FILES ../README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT server)
install(DIRECTORY ../docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT server)
install(DIRECTORY ../scenes DESTINATION ${CMAKE_INSTALL_DATADIR}/drover COMPONENT server)

configure_file(drover.service.in drover.service @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/drover.service DESTINATION lib/systemd/system
        COMPONENT server)
install(PROGRAMS back-off.sh DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/drover RENAME back-off
        COMPONENT server)

# A man page is its program's --help, so the two cannot disagree.
find_program(HELP2MAN help2man)
function(drover_man_page component program subcommand summary)
    if(NOT HELP2MAN OR NOT TARGET ${program} OR CMAKE_CROSSCOMPILING OR DROVER_SANITIZE)
        return()
    endif()
    string(JOIN - page ${program} ${subcommand})
    set(file ${CMAKE_CURRENT_BINARY_DIR}/${page}.1)
    # help2man gives the program's path to a shell, unquoted, so it is run from beside it.
    add_custom_command(OUTPUT ${file}.gz DEPENDS ${program} VERBATIM
        WORKING_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
        COMMAND ${HELP2MAN} --no-info --name ${summary} --version-string ${PROJECT_VERSION}
                --source "drover ${PROJECT_VERSION}" --help-option "${subcommand} --help"
                --output ${file} ./${program}
        COMMAND gzip -9nf ${file})
    add_custom_target(man-${page} ALL DEPENDS ${file}.gz)
    install(FILES ${file}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT ${component})
endfunction()

drover_man_page(server drover "" "an authoritative server for herding games")
drover_man_page(server drover serve "host a world for players to join")
drover_man_page(server drover simulate "run a world with no network")
drover_man_page(server drover new "start a game of your own")
drover_man_page(server drover schema "print the JSON Schema of a scene")
drover_man_page(server drover check "report every problem in a scene")
drover_man_page(server drover path "find shortest paths in a scene")
drover_man_page(server drover orders "list the move orders on offer")
drover_man_page(server drover replay "run a recording again, and verify it")
drover_man_page(server drover-bots "" "load-test a drover server")
drover_man_page(view drover-view "" "play or watch a drover game")

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The drover authors")
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_SERVER_PACKAGE_NAME drover)
set(CPACK_DEBIAN_SERVER_DESCRIPTION "The server, and bots to load-test it with.")
# These two are opened while the programs run, so no linker knows of them.
set(CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS libwebsockets-evlib-uv)
set(CPACK_DEBIAN_VIEW_PACKAGE_DEPENDS fonts-dejavu-core)

set(CPACK_DEBIAN_VIEW_PACKAGE_NAME drover-view)
set(CPACK_DEBIAN_VIEW_DESCRIPTION "The desktop client.")
set(CPACK_DEBIAN_VIEW_PACKAGE_SUGGESTS ffmpeg)

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libdrover-dev)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The client library, with its header.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS "libenet-dev, libprotobuf-c-dev, libsodium-dev")

set(CPACK_COMPONENTS_ALL server library)
if(DROVER_VIEWER)
    list(APPEND CPACK_COMPONENTS_ALL view)
endif()
foreach(component ${CPACK_COMPONENTS_ALL})
    string(TOUPPER CPACK_DEBIAN_${component}_PACKAGE_NAME name)
    install(FILES ../LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/${${name}}
            RENAME copyright COMPONENT ${component})
endforeach()
include(CPack)
