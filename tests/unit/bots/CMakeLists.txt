drover_unit_tests(bots)
