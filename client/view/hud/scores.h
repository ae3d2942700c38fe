// The round: the score and clock along the top, the scoreboard, and the result.

#pragma once

#include "view/picture/field.h"

void scores_draw_bar(const Easel *easel, const Sight *sight);
// The teams and the herders in sight, under the result if the round is over.
void scores_draw_board(const Easel *easel, const Sight *sight);

// "Blue wins!", "Time's up" and so on, for a round that is over.
void scores_describe_result(const Standing *standing, char *text, size_t capacity);
