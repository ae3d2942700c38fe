// Tells a person how they, and their friends, can join.

#pragma once

#include "host/host_state.h"

void invitation_print(const Host *host);
