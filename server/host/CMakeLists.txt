drover_need(ENET libenet)
drover_need(JANSSON jansson)
drover_need(SODIUM libsodium)
drover_module(host LINKS storage PkgConfig::ENET PkgConfig::JANSSON PkgConfig::SODIUM)
