drover_module(replication LINKS world proto)
