drover_need(ENET libenet)
drover_module(net LINKS common PkgConfig::ENET)
