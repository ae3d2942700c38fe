# From the bottom up. A folder can include from those before it and from no other. One that is not
# listed, such as herding/, can include from them all, and nothing can include from it.
set(layers state actor attachment lifecycle ground flock pushing trigger game walker screen script route
           vehicle)

drover_layered_module(world LAYERS ${layers} LINKS scene nav crowd motion os)

# Systems name it differently, and a plain lua.pc may be of any version.
drover_need(LUA lua5.4 lua-5.4 lua54 lua>=5.4)
if(LUA_VERSION VERSION_GREATER_EQUAL 5.5)
    message(FATAL_ERROR "Scripts are written for Lua 5.4, and pkg-config has only ${LUA_VERSION}.")
endif()
target_link_libraries(world PUBLIC PkgConfig::LUA)
