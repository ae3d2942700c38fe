drover_need(LUA lua5.4)
target_link_libraries(world PUBLIC PkgConfig::LUA)
