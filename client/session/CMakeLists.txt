drover_module(session LINKS model motion proto secure)
