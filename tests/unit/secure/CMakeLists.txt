drover_need(JANSSON jansson)
drover_unit_tests(secure base PkgConfig::JANSSON)
