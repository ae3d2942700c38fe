drover_need(SODIUM libsodium)
drover_module(room LINKS bot_script herding storage PkgConfig::SODIUM)
