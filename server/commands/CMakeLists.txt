drover_module(commands LINKS host)
drover_program(drover commands)
drover_embed(commands STARTER_FILES ${CMAKE_CURRENT_SOURCE_DIR}/starter
             FILES .luarc.json README.md bot.d.lua bot.lua drover.d.lua
                   field.tmx game.lua game.yaml tiles.png)
