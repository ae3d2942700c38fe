drover_unit_tests(world)
