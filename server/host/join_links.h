// Tells a person how they, and their friends, can join.

#pragma once

#include "host/ports.h"
#include "ops/admin/admin.h"

void join_links_print(const Ports *ports, const Admin *admin, const Log *log);
