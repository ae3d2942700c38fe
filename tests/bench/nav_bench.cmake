# Debian's Recast has no pkg-config file.
find_path(DETOUR_INCLUDE DetourTileCache.h PATH_SUFFIXES recastnavigation REQUIRED)
target_include_directories(bench SYSTEM PRIVATE ${DETOUR_INCLUDE})
target_link_libraries(bench PRIVATE DetourTileCache Detour Recast)
