// Decides which actors a connection should know about.

#pragma once

#include "replication/connection.h"

// The first finds which actors to ask about, and changes nothing that is known of
// them. Those that the second finds to have gone stay known until the third.
void relevancy_survey(const Turn *turn);
void relevancy_review(const Turn *turn);
void relevancy_settle(const Turn *turn);
