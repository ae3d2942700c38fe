drover_need(PROTOBUF_C libprotobuf-c)
find_program(DROVER_PROTOC protoc-c REQUIRED)

file(GLOB schemas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} drover/v1/*.proto)
set(generated_root ${CMAKE_CURRENT_BINARY_DIR}/generated)
list(TRANSFORM schemas REPLACE "(.*)\\.proto$" "${generated_root}/\\1.pb-c.c" OUTPUT_VARIABLE sources)
list(TRANSFORM schemas REPLACE "(.*)\\.proto$" "${generated_root}/\\1.pb-c.h" OUTPUT_VARIABLE headers)

file(MAKE_DIRECTORY ${generated_root})
add_custom_command(OUTPUT ${sources} ${headers}
                   COMMAND ${DROVER_PROTOC} --c_out=${generated_root} ${schemas}
                   WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                   DEPENDS ${schemas}
                   COMMENT "Generating C from the protobuf schemas")

drover_module(proto LINKS model PkgConfig::PROTOBUF_C)
target_sources(proto PRIVATE ${sources} ${headers})
target_include_directories(proto SYSTEM PUBLIC ${generated_root})

install(DIRECTORY drover DESTINATION ${CMAKE_INSTALL_DATADIR}/drover/proto)
