drover_unit_tests(common net)
