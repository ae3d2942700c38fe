# drover_add_protos(TARGET): compiles the schemas in proto/ into the target, whose users can then
# include "drover/v1/NAME.pb-c.h".

find_program(DROVER_PROTOC protoc-c REQUIRED)

function(drover_add_protos target)
    set(from ${PROJECT_SOURCE_DIR}/proto)
    set(to ${CMAKE_CURRENT_BINARY_DIR}/generated)
    file(GLOB schemas CONFIGURE_DEPENDS RELATIVE ${from} ${from}/drover/v1/*.proto)
    list(TRANSFORM schemas PREPEND ${from}/ OUTPUT_VARIABLE inputs)
    list(TRANSFORM schemas REPLACE "(.*)\\.proto$" "${to}/\\1.pb-c.c" OUTPUT_VARIABLE sources)
    list(TRANSFORM schemas REPLACE "(.*)\\.proto$" "${to}/\\1.pb-c.h" OUTPUT_VARIABLE headers)

    file(MAKE_DIRECTORY ${to})
    add_custom_command(OUTPUT ${sources} ${headers}
                       COMMAND ${DROVER_PROTOC} --c_out=${to} ${schemas}
                       WORKING_DIRECTORY ${from}
                       DEPENDS ${inputs}
                       COMMENT "Generating C from the protobuf schemas")
    target_sources(${target} PRIVATE ${sources} ${headers})
    target_include_directories(${target} SYSTEM PUBLIC ${to})
endfunction()
