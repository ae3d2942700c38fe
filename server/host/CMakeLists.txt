drover_need(ENET libenet)
drover_need(JANSSON jansson)
drover_need(QRENCODE libqrencode)
drover_need(SODIUM libsodium)
drover_need(WEBSOCKETS libwebsockets)
drover_module(host LINKS storage PkgConfig::ENET PkgConfig::JANSSON PkgConfig::QRENCODE
                         PkgConfig::SODIUM PkgConfig::WEBSOCKETS)

include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
drover_embed(host ADMIN_PAGE_FILES ${CMAKE_CURRENT_SOURCE_DIR}/admin/page)
include(${PROJECT_SOURCE_DIR}/cmake/Page.cmake)
drover_embed_page(host)
