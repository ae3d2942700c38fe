drover_need(WEBSOCKETS libwebsockets)
drover_need(JWT libjwt)
drover_module(gateway LINKS room net secure PkgConfig::JWT PkgConfig::WEBSOCKETS)

include(${PROJECT_SOURCE_DIR}/cmake/Page.cmake)
drover_embed_page(gateway)
