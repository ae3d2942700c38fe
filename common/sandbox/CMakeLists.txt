# Systems name it differently, and a plain lua.pc may be of any version.
drover_need(LUA lua5.4 lua-5.4 lua54 lua>=5.4)
if(LUA_VERSION VERSION_GREATER_EQUAL 5.5)
    message(FATAL_ERROR "Scripts are written for Lua 5.4, and pkg-config has only ${LUA_VERSION}.")
endif()
drover_module(sandbox LINKS geometry PkgConfig::LUA)
