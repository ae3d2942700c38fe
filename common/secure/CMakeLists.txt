drover_need(SODIUM libsodium)
drover_module(secure LINKS base platform PkgConfig::SODIUM)
