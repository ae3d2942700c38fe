// Reads a session's replica into a Sight.

#pragma once

#include "session/session.h"
#include "view/picture/sight.h"

// Whether enough has arrived to draw. The session may be null.
bool survey_has_world(const Session *session);

// `seconds` have passed since the last time. Until there is a world, the sight is empty.
void survey_session(Sight *sight, const Session *session, double tick, double now_s, float seconds);
