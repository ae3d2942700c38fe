drover_module(base LINKS m)
