drover_module(commands LINKS host)
drover_program(drover commands)
