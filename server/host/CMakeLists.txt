drover_need(QRENCODE libqrencode)
drover_module(host LINKS ops PkgConfig::QRENCODE)
