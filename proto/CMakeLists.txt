drover_need(PROTOBUF_C libprotobuf-c)
drover_module(proto LINKS model PkgConfig::PROTOBUF_C)
drover_add_protos(proto)

install(DIRECTORY drover DESTINATION ${CMAKE_INSTALL_DATADIR}/drover/proto)
