if(DROVER_VIEWER)
    drover_unit_tests(view net_fixtures)
endif()
