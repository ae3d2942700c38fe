// Reads all that a viewer would of a session, and checks that it is fit to use.

#pragma once

#include "session/session.h"

void onlooker_look(const Session *session, double tick);
