drover_unit_tests(gateway)
