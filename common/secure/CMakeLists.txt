drover_need(SODIUM libsodium)
drover_module(secure LINKS PkgConfig::SODIUM)
