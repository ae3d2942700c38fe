#include "room/run/status.h"

#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 2, 3))) static void append(char *text, const char *format, ...)
{
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, STATUS_TEXT_CAPACITY - used, format, arguments);
    va_end(arguments);
}

uint32_t status_count_bots(const View *view)
{
    uint32_t bots = 0;
    for (uint32_t i = 0; i < view->players.count; i++) {
        bots += view->players.items[i].is_bot;
    }
    return bots;
}

const char *status_spell_time(Tick ticks, char *text, size_t capacity)
{
    unsigned long long seconds = ticks / TICKS_PER_SECOND;
    if (seconds < 3600) {
        snprintf(text, capacity, "%llu:%02llu", seconds / 60, seconds % 60);
    } else {
        snprintf(text, capacity, "%llu:%02llu:%02llu", seconds / 3600, seconds / 60 % 60,
                 seconds % 60);
    }
    return text;
}

const char *status_spell_hash(uint64_t hash, char text[HASH_TEXT_CAPACITY])
{
    snprintf(text, HASH_TEXT_CAPACITY, "%016llx", (unsigned long long)hash);
    return text;
}

const char *status_describe_game(const View *view, char text[STATUS_TEXT_CAPACITY])
{
    const Standing *standing = &view->standing;
    text[0] = '\0';
    if (standing->phase == ROUND_WAITING) {
        append(text, "waiting for a herder");
        return text;
    }
    if (standing->phase == ROUND_NONE) {
        if (standing->penned > 0) {
            append(text, "%u penned", standing->penned);
        }
        return text;
    }
    append(text, "round %u%s: %u of %u penned", standing->round,
           standing->phase == ROUND_OVER ? " is over" : "", standing->penned,
           standing->goal > 0 ? standing->goal : standing->flock);
    for (uint32_t i = 0; standing->team_count > 1 && i < standing->team_count; i++) {
        append(text, ", %s %d", standing->teams[i].name, standing->teams[i].score);
    }
    if (standing->phase == ROUND_PLAYING && standing->ends > view->tick) {
        char left[32];
        append(text, ", %s left",
               status_spell_time(standing->ends - view->tick, left, sizeof left));
    }
    return text;
}
