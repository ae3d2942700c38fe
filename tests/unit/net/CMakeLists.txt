drover_need(JANSSON jansson)
drover_unit_tests(replication core PkgConfig::JANSSON)
