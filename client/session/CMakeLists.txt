drover_module(session LINKS common proto)
