drover_need(SODIUM libsodium)
drover_module(model LINKS geometry PkgConfig::SODIUM)
