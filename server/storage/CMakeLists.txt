drover_module(storage LINKS replication stored)
