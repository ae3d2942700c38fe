drover_unit_tests(nav scene)
