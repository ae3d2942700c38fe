drover_unit_tests(replication core)
