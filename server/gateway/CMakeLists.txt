drover_need(WEBSOCKETS libwebsockets)
drover_module(gateway LINKS room net PkgConfig::WEBSOCKETS)

include(${PROJECT_SOURCE_DIR}/cmake/Page.cmake)
drover_embed_page(gateway)
