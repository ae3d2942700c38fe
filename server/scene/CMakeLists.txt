drover_need(YAML yaml-0.1)
drover_module(scene LINKS common PkgConfig::YAML)
