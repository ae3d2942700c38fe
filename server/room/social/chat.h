// A room's chat: its last lines, and how fast they may come.
//
// Every line goes to everyone, so the room has a limit as well as each person. Both are kept as the
// tick at which the lines so far are paid off (the generic cell rate algorithm).

#pragma once

#include "base/units.h"
#include "model/social.h"
#include "room/social/journal.h"

typedef struct Speaker {
    PersonId person;
    Tick paid_off;
} Speaker;

// A zeroed one is empty.
typedef struct Chat {
    Journal journal;         // of Chat messages
    ARRAY(Speaker) speakers; // those who have not paid off, whom the room's limit keeps few
    Tick paid_off;
} Chat;

void chat_free(Chat *chat);

// Copies UTF-8 that fits, with one space for each run of blanks and of characters that would break
// or turn a line, and none at either end.
void chat_tidy(const char *text, char tidy[LIMIT_TEXT_BYTES + 1]);

// Returns null, or why the line is refused, in words for the speaker.
const char *chat_say(Chat *chat, const ChatLine *line, Tick now);

// Where a newcomer starts to read: a few lines back.
uint64_t chat_first_cursor(const Chat *chat);
