drover_need(EXPAT expat)
drover_need(OGG ogg)
drover_need(VORBIS vorbis)
drover_need(VORBISFILE vorbisfile)
drover_need(ZLIB zlib)
drover_module(media LINKS model PkgConfig::EXPAT PkgConfig::OGG PkgConfig::VORBIS
                          PkgConfig::VORBISFILE PkgConfig::ZLIB)
