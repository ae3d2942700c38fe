drover_need(SODIUM libsodium)
find_package(Threads REQUIRED)
drover_module(client_net LINKS session net stored PkgConfig::SODIUM Threads::Threads)
