target_link_libraries(bench PRIVATE net session)
