// The chat: new lines for a few seconds, and while the player types, the last ones and their own.

#pragma once

#include <SDL.h>

#include "base/int_map.h"
#include "view/hud/mutes.h"
#include "view/hud/targets.h"

enum {
    CHAT_LINES = 32
};

typedef struct HeardLine {
    PersonId person; // NO_PERSON for a refusal
    bool is_spectators;
    char name[LIMIT_NAME_BYTES + 1], text[LIMIT_TEXT_BYTES + 1];
    double until_s; // it shows while the chat is closed
} HeardLine;

// A zeroed one is closed and empty.
typedef struct Chat {
    HeardLine lines[CHAT_LINES]; // the newest first
    uint32_t count;
    Mutes mutes;
    bool is_open;
    char draft[LIMIT_TEXT_BYTES + 1], last_sent[LIMIT_TEXT_BYTES + 1];
} Chat;

typedef enum Typing {
    TYPING_UNUSED, // the event is the game's
    TYPING_USED,
    TYPING_SENT, // `last_sent` is a line to say
} Typing;

void chat_destroy(Chat *chat);

void chat_hear(Chat *chat, const ChatLine *line, bool is_earlier, double now_s);
// Shows why, and gives the player their line back.
void chat_hear_refusal(Chat *chat, const char *reason, double now_s);

// While the chat is open, it takes every key that goes down. Closing it keeps the draft.
Typing chat_type(Chat *chat, const SDL_Event *event);

// Upward from `bottom`, at the left edge. `own` is this client.
void chat_draw(const Chat *chat, const Easel *easel, float bottom, PersonId own, Targets *targets);
