drover_need(ENET libenet)
drover_module(host LINKS replication PkgConfig::ENET)
