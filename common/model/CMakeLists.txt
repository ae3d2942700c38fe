drover_module(model LINKS geometry)
