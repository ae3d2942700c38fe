drover_module(storage LINKS replication)

drover_need(ZSTD libzstd)
drover_need(SODIUM libsodium)
target_link_libraries(proto PUBLIC PkgConfig::ZSTD PkgConfig::SODIUM)
