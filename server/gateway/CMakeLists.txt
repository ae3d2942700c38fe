drover_need(SODIUM libsodium)
drover_need(WEBSOCKETS libwebsockets)
drover_module(gateway LINKS replication net PkgConfig::SODIUM PkgConfig::WEBSOCKETS)

include(${PROJECT_SOURCE_DIR}/cmake/Page.cmake)
drover_embed_page(gateway)
