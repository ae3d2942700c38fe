drover_need(ENET libenet)
drover_need(SODIUM libsodium)
find_package(Threads REQUIRED)
drover_module(core LINKS common proto PkgConfig::ENET PkgConfig::SODIUM
              Threads::Threads)
