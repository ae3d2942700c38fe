drover_need(JANSSON jansson)
drover_need(QRENCODE libqrencode)
drover_module(host LINKS ops PkgConfig::JANSSON PkgConfig::QRENCODE)

include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
drover_embed(host ADMIN_PAGE_FILES ${CMAKE_CURRENT_SOURCE_DIR}/admin/page)
