drover_module(geometry LINKS base)
