drover_module(world LINKS scene nav crowd motion os)

# A component that needs more than its C files says so in its own folder.
file(GLOB component_rules CONFIGURE_DEPENDS */build.cmake)
foreach(rules ${component_rules})
    include(${rules})
endforeach()
