// The server's figures, in Prometheus's text format.

#pragma once

#include "host/host_state.h"

void metrics_write(const Host *host, Bytes *text);
