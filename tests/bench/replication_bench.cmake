# The socket-free network and the stand-in world are the unit tests' own.
target_sources(bench PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit/net/network.c
                             ${PROJECT_SOURCE_DIR}/tests/unit/net/stage.c)
target_link_libraries(bench PRIVATE gateway session)
