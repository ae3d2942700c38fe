// The round: the score and clock along the top, and the result.

#pragma once

#include "view/picture/field.h"

void scores_draw_bar(const Easel *easel, const Sight *sight);

// What a newcomer is told to do.
const char *scores_aim(const Sight *sight);

// Of the present phase.
double scores_seconds_left(const Sight *sight);
// The teams by falling score, and in their own order among equals.
void scores_rank_teams(const Standing *standing, uint32_t ranked[LIMIT_TEAMS]);

// The one player who has won, if the result names one.
typedef struct Victor {
    const char *name; // null if they have left, or there is no roster
    bool is_own;
} Victor;

// "Blue wins!", "Time's up" and so on, for a round that is over.
void scores_describe_result(const Standing *standing, Victor victor, char *text, size_t capacity);

// The scoreboard's heading, below the middle of its top edge; and the room that the game's own
// words for a result take there, beyond a plain heading's.
void scores_draw_heading(const Easel *easel, const Sight *sight, Victor victor, Vec2 top);
float scores_heading_excess(const Easel *easel, const RoundResult *result);
