target_link_libraries(bench PRIVATE room)
