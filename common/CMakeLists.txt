drover_need(UV libuv)
drover_module(common LINKS PkgConfig::UV m)
