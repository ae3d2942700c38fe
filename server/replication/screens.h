// Keeps a client's widgets up to date: everyone's, with its player's own on top.

#pragma once

#include "replication/connection.h"

void screen_update(const Turn *turn);
