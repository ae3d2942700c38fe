drover_unit_tests(world herding world_fixtures)
