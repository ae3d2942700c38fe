drover_module(motion LINKS geometry)
