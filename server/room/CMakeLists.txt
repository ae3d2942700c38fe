drover_need(SODIUM libsodium)
drover_module(room LINKS herding storage PkgConfig::SODIUM)
