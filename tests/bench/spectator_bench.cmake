drover_need(JANSSON jansson)
target_link_libraries(bench PRIVATE PkgConfig::JANSSON)
add_dependencies(bench drover drover-bots)
