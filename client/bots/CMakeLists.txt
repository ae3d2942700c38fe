drover_need(WEBSOCKETS libwebsockets)
drover_module(bots LINKS client_net herding PkgConfig::WEBSOCKETS)
drover_program(drover-bots bots)
