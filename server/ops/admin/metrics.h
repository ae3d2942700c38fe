// The server's figures, in Prometheus's text format.

#pragma once

#include "gateway/gateway.h"
#include "lobby/lobby.h"

void metrics_write(const Lobby *lobby, const Gateway *gateway, Bytes *text);
