// The server's figures, in Prometheus's text format.

#pragma once

#include "gateway/gateway.h"
#include "room/room.h"

void metrics_write(const Room *room, const Gateway *gateway, Bytes *text);
