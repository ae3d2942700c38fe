target_link_libraries(bench PRIVATE PkgConfig::ENET)
