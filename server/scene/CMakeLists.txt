include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

drover_need(YAML yaml-0.1)
drover_module(scene LINKS common PkgConfig::YAML)
drover_embed(scene SCENE_BUILTIN_FILES ${PROJECT_SOURCE_DIR}/scenes)
