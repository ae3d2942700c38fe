drover_need(ENET libenet)
drover_module(host LINKS replication PkgConfig::ENET)

# The flock has a grid whose functions go by these names too.
target_compile_definitions(replication PRIVATE grid_sort=track_grid_sort grid_free=track_grid_free)
