drover_unit_tests(common PkgConfig::ENET)
