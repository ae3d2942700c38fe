drover_module(lobby LINKS gateway)
