drover_need(JANSSON jansson)
drover_unit_tests(gateway client_net world_fixtures PkgConfig::JANSSON)
