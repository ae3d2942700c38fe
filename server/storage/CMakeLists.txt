drover_need(SQLITE sqlite3)
drover_module(storage LINKS replication stored PkgConfig::SQLITE)
