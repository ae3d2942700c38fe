drover_unit_tests(host core fuzz_fixtures)
