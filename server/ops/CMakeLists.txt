drover_need(JANSSON jansson)
drover_module(ops LINKS lobby PkgConfig::JANSSON)

include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
drover_embed(ops ADMIN_PAGE_FILES ${CMAKE_CURRENT_SOURCE_DIR}/admin/page)
