drover_unit_tests(lobby session)
