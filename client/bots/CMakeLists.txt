drover_module(bots LINKS core)
drover_program(drover-bots bots)
