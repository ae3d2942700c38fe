target_link_libraries(bench PRIVATE host)
