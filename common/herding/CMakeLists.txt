drover_module(herding LINKS motion model)
