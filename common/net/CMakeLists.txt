drover_need(ENET libenet)
drover_module(net LINKS model os platform PkgConfig::ENET)
