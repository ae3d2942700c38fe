drover_need(UV libuv)
drover_module(os LINKS geometry PkgConfig::UV)
