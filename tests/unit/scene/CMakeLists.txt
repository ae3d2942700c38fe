drover_unit_tests(scene)
