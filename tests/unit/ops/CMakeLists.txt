drover_unit_tests(ops)
