if(NOT DROVER_VIEWER)
    return()
endif()

drover_need(SDL2 sdl2)
drover_need(SDL2_TTF SDL2_ttf)
drover_need(SDL2_IMAGE SDL2_image)
drover_need(SDL2_MIXER SDL2_mixer)
drover_module(view LINKS client_net PkgConfig::SDL2 PkgConfig::SDL2_TTF PkgConfig::SDL2_IMAGE
              PkgConfig::SDL2_MIXER)
include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
drover_embed(view SOUND_FILES ${PROJECT_SOURCE_DIR}/art/sounds)
drover_program(drover-view view)
