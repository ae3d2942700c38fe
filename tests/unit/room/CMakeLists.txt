drover_unit_tests(room)
