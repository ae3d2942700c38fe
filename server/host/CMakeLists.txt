drover_need(ENET libenet)
drover_need(SODIUM libsodium)
drover_module(host LINKS storage PkgConfig::ENET PkgConfig::SODIUM)
