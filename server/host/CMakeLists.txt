drover_need(ENET libenet)
drover_module(host LINKS world PkgConfig::ENET)
