drover_module(ops LINKS gateway)
