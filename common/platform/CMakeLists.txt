drover_module(platform LINKS base)
