// The scoreboard: the teams and who is on, under the result if the round is over, and the vote.

#pragma once

#include "session/session.h"
#include "view/hud/chat.h"

typedef struct Board {
    // With no roster, as in a recording, the herders in sight stand in for it.
    const Company *company;
    PlayerId own;
    const Chat *chat;        // for who is muted
    uint32_t first_row;      // of a list that is too long to show whole; drawing keeps it in range
    const SessionRoom *room; // null for the main one, and in a recording
    bool is_barking_off;
    const char *scene_title;
} Board;

// The player's own entry in the roster, or null.
const Member *board_find_own(const Board *board);
void board_draw(Board *board, const Easel *easel, const Sight *sight, Targets *targets);
