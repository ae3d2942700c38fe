drover_unit_tests(host core)
