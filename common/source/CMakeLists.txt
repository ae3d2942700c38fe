drover_need(UTF8PROC libutf8proc)
drover_module(source LINKS base PkgConfig::UTF8PROC)
