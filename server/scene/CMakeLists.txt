include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

drover_need(YAML yaml-0.1)
drover_need(EXPAT expat)
drover_need(JANSSON jansson)
drover_need(UTF8PROC libutf8proc)
drover_need(ZLIB zlib)
drover_need(ZSTD libzstd)
drover_layered_module(scene LAYERS keys maps checks load
                      LINKS media model proto source PkgConfig::YAML PkgConfig::EXPAT PkgConfig::JANSSON
                            PkgConfig::UTF8PROC PkgConfig::ZLIB PkgConfig::ZSTD)
drover_embed(scene SCENE_BUILTIN_FILES ${PROJECT_SOURCE_DIR}/scenes)
drover_embed(scene SCENE_MANUAL ${PROJECT_SOURCE_DIR}/docs FILES scenes.md)
