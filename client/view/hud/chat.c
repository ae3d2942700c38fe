#include "view/hud/chat.h"

#include <stdio.h>

#include "base/character.h"
#include "base/text.h"
#include "view/hud/panel.h"

enum {
    MOST_FRESH_LINES = 5,
    MOST_ROWS_A_LINE = 24,
    ROW_CAPACITY = LIMIT_NAME_BYTES + LIMIT_TEXT_BYTES + 16,
};

static const double FRESH_S = 12;
static const float ROW_HEIGHT = 19, PADDING = 9, BUTTON_ROOM = 56;

void chat_destroy(Chat *chat)
{
    mutes_free(&chat->mutes);
}

void chat_hear(Chat *chat, const ChatLine *line, bool is_earlier, double now_s)
{
    if (mutes_have(&chat->mutes, line->person)) {
        return; // so that it pushes no other out
    }
    memmove(chat->lines + 1, chat->lines, (CHAT_LINES - 1) * sizeof *chat->lines);
    chat->count += chat->count < CHAT_LINES;
    HeardLine *heard = &chat->lines[0];
    *heard = (HeardLine){line->person, line->player == NO_PLAYER,
                         .until_s = is_earlier ? 0 : now_s + FRESH_S};
    text_copy(heard->name, sizeof heard->name, line->name);
    text_copy(heard->text, sizeof heard->text, line->text);
}

void chat_hear_refusal(Chat *chat, const char *reason, double now_s)
{
    chat_hear(chat, &(ChatLine){.name = "", .text = reason}, false, now_s);
    if (chat->draft[0] == '\0') {
        text_copy(chat->draft, sizeof chat->draft, chat->last_sent);
    }
}

// As many characters as fit, with a space for each that is not printable.
static void append(Chat *chat, const char *text)
{
    size_t size = strlen(chat->draft);
    while (*text) {
        Character character = character_read(text);
        size_t added = character.is_printable ? character.size : 1;
        if (size + added > LIMIT_TEXT_BYTES) {
            break;
        }
        memcpy(chat->draft + size, character.is_printable ? text : " ", added);
        size += added;
        text += character.size;
    }
    chat->draft[size] = '\0';
}

static Typing press_key(Chat *chat, const SDL_KeyboardEvent *key)
{
    SDL_Keycode code = key->keysym.sym;
    if (code == SDLK_BACKSPACE && chat->draft[0]) {
        text_copy(chat->draft, strlen(chat->draft), chat->draft); // keeps whole characters
    } else if (code == SDLK_v && key->keysym.mod & (KMOD_CTRL | KMOD_GUI)) {
        char *pasted = SDL_GetClipboardText();
        append(chat, pasted);
        SDL_free(pasted);
    } else if (code == SDLK_ESCAPE) {
        chat->is_open = false;
    } else if ((code == SDLK_RETURN || code == SDLK_KP_ENTER) && !key->repeat) {
        chat->is_open = false;
        memcpy(chat->last_sent, chat->draft, sizeof chat->draft);
        chat->draft[0] = '\0';
        return chat->last_sent[0] ? TYPING_SENT : TYPING_USED;
    }
    return TYPING_USED;
}

Typing chat_type(Chat *chat, const SDL_Event *event)
{
    if (chat->is_open && event->type == SDL_TEXTINPUT) {
        append(chat, event->text.text);
        return TYPING_USED;
    }
    return chat->is_open && event->type == SDL_KEYDOWN ? press_key(chat, &event->key)
                                                       : TYPING_UNUSED;
}

// Where it can, it keeps clear of the scoreboard.
static float full_width(const Easel *easel)
{
    return float_clamp(easel->size.x / 2 - 250, 240, 356);
}

// Returns its top. A long draft shows its end.
static float draw_draft(const Chat *chat, const Easel *easel, float bottom)
{
    Box box = {{PANEL_MARGIN, bottom - 32}, {PANEL_MARGIN + full_width(easel), bottom}};
    brush_box(easel->screen, box, 9, COLOUR_PANEL | 0xFF000000);
    TextStyle style = {.size = 14, .colour = COLOUR_TEXT};
    const char *shown = chat->draft;
    while (font_measure(easel->font, easel->screen, style, shown) >
           full_width(easel) - 3 * PADDING) {
        shown += character_read(shown).size;
    }
    Vec2 at = {box.min.x + PADDING, bottom - 16};
    at.x += font_draw(easel->font, easel->screen, at, style, shown) + 1;
    brush_line(easel->screen, (Vec2){at.x, at.y - 8}, (Vec2){at.x, at.y + 8}, 1.5f, COLOUR_ACCENT);
    if (chat->draft[0] == '\0') {
        style.colour = COLOUR_QUIET_TEXT;
        panel_print(easel, (Vec2){at.x + 5, at.y}, style, "Enter sends · Esc closes");
    }
    return box.min.y;
}

typedef struct Wrapped {
    char rows[MOST_ROWS_A_LINE][ROW_CAPACITY];
    uint32_t count;
} Wrapped;

// The first row starts after the speaker's name, which is painted apart so that no text can pass
// for one.
static void wrap(const Easel *easel, TextStyle style, float indent, const char *text,
                 Wrapped *wrapped)
{
    float width = style.max_width;
    for (wrapped->count = 0; *text && wrapped->count < MOST_ROWS_A_LINE; wrapped->count++) {
        style.max_width = wrapped->count == 0 ? width - indent : width;
        text = font_wrap(easel->font, easel->screen, style, text, wrapped->rows[wrapped->count],
                         ROW_CAPACITY);
    }
}

// Returns its top. With targets it has the full width, and a button unless it is the player's own.
static float draw_line(const HeardLine *line, const Easel *easel, float bottom, PersonId own,
                       Targets *targets)
{
    char name[ROW_CAPACITY] = "";
    if (line->person != NO_PERSON) {
        snprintf(name, sizeof name, "%s%s:", line->name, line->is_spectators ? " (watching)" : "");
    }
    TextStyle speaker = {14, line->person == own ? COLOUR_ACCENT : COLOUR_TEXT, .bold = true,
                         .max_width = full_width(easel) - 150};
    TextStyle style = {14, name[0] ? COLOUR_TEXT : COLOUR_ALARM,
                       .max_width = full_width(easel) - 2 * PADDING - (targets ? BUTTON_ROOM : 0)};
    float indent = name[0] ? font_measure(easel->font, easel->screen, speaker, name) + 6 : 0;
    Wrapped wrapped;
    wrap(easel, style, indent, line->text, &wrapped);

    float used = indent + font_measure(easel->font, easel->screen, style, line->text);
    float width = targets || wrapped.count > 1 ? full_width(easel) : used + 2 * PADDING;
    float top = bottom - ROW_HEIGHT * (float)wrapped.count - 6;
    brush_box(easel->screen, (Box){{PANEL_MARGIN, top}, {PANEL_MARGIN + width, bottom}}, 9,
              targets ? COLOUR_PANEL | 0xFF000000 : COLOUR_PANEL);
    Vec2 at = {PANEL_MARGIN + PADDING, top + 3 + ROW_HEIGHT / 2};
    font_draw(easel->font, easel->screen, at, speaker, name);
    for (uint32_t i = 0; i < wrapped.count; i++) {
        Vec2 row = {at.x + (i == 0 ? indent : 0), at.y + ROW_HEIGHT * (float)i};
        font_draw(easel->font, easel->screen, row, style, wrapped.rows[i]);
    }
    if (targets && name[0] && line->person != own) {
        targets_add_button(targets, easel, (Target){TARGET_PERSON, .which = line->person},
                           (Vec2){PANEL_MARGIN + full_width(easel) - 5, at.y}, "Mute");
    }
    return top;
}

void chat_draw(const Chat *chat, const Easel *easel, float bottom, PersonId own, Targets *targets)
{
    const float highest = 120;
    bottom = chat->is_open ? draw_draft(chat, easel, bottom) - 4 : bottom;
    for (uint32_t i = 0, drawn = 0; i < chat->count && bottom > highest; i++) {
        const HeardLine *line = &chat->lines[i];
        bool is_fresh = easel->now_s < line->until_s && drawn < MOST_FRESH_LINES;
        if ((chat->is_open || is_fresh) && !mutes_have(&chat->mutes, line->person)) {
            bottom = draw_line(line, easel, bottom, own, chat->is_open ? targets : NULL) - 3;
            drawn++;
        }
    }
}
