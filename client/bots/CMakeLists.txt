drover_need(WEBSOCKETS libwebsockets)
drover_module(bots LINKS core PkgConfig::WEBSOCKETS)
drover_program(drover-bots bots)
