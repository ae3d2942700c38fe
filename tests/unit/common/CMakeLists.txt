drover_unit_tests(motion net)
