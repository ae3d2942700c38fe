if(NOT DROVER_VIEWER)
    return()
endif()

drover_need(SDL2 sdl2)
drover_need(SDL2_TTF SDL2_ttf)
drover_need(SDL2_IMAGE SDL2_image)
drover_module(view LINKS client_net PkgConfig::SDL2 PkgConfig::SDL2_TTF PkgConfig::SDL2_IMAGE)
drover_program(drover-view view)
