drover_need(WEBSOCKETS libwebsockets)
drover_module(bots LINKS bot_script client_net herding PkgConfig::WEBSOCKETS)
drover_program(drover-bots bots)
