drover_need(ZSTD libzstd)
drover_need(SODIUM libsodium)
drover_module(stored LINKS proto os PkgConfig::ZSTD PkgConfig::SODIUM)
