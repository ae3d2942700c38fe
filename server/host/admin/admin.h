// The admin port: health and metrics for anyone who can reach it, and an API and a page for whoever
// has the token.

#pragma once

#include "host/host_state.h"

// Sets the host's `admin`, `admin_bound` and `admin_token`.
bool admin_open(Host *host, Error *error);
// What the port answers. The context is the host.
HttpReply admin_answer(void *context, const HttpRequest *request);
