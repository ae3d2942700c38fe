drover_module(nav LINKS geometry)
