#include "world/view.h"

#include <stdio.h>

#include "base/text.h"

const char *const END_REASON_NAMES[END_REASON_COUNT] = {
    [END_DESTROYED] = "destroyed",
    [END_LIFESPAN] = "lifespan",
    [END_UNLOADED] = "unloaded",
    [END_SHUTDOWN] = "shutdown",
};

const EventSpelling EVENT_SPELLINGS[EVENT_TYPE_COUNT] = {
    [EVENT_SPAWN] = {"spawn", NULL},
    [EVENT_DESPAWN] = {"despawn", "reason"},
    [EVENT_LIFECYCLE] = {"lifecycle", "step"},
    [EVENT_PENNED] = {"penned", "team"},
    [EVENT_JOIN] = {"join", "player"},
    [EVENT_LEAVE] = {"leave", "player"},
    [EVENT_ROUND_START] = {"round_start", NULL},
    [EVENT_ROUND_END] = {"round_end", "reason"},
    [EVENT_OVERLAP_BEGIN] = {"overlap_begin", "other"},
    [EVENT_OVERLAP_END] = {"overlap_end", "other"},
    [EVENT_FIRE] = {"fire", "other"},
    [EVENT_SCRIPT_ERROR] = {"script_error", "message"},
    [EVENT_REFUSED] = {"refused", "message"},
    [EVENT_PRINT] = {"print", "text"},
    [EVENT_GO] = {"go", "point"},
    [EVENT_ARRIVE] = {"arrive", "point"},
    [EVENT_WAIT] = {"wait", "point"},
    [EVENT_FINISH] = {"finish", NULL},
    [EVENT_BLOCKED] = {"blocked", "point"},
    [EVENT_CRASH] = {"crash", "other"},
    [EVENT_SCRIPT_REPEATS] = {"script_repeats", "message"},
    [EVENT_HERDER_JOIN] = {"join", NULL},
    [EVENT_HERDER_LEAVE] = {"leave", NULL},
};

static int compare_player(const void *id, const void *player)
{
    PlayerId wanted = *(const PlayerId *)id;
    PlayerId found = ((const ViewPlayer *)player)->id;
    return (wanted > found) - (wanted < found);
}

const ViewPlayer *view_find_player(const View *view, PlayerId id)
{
    if (view->players.count == 0) {
        return NULL;
    }
    return bsearch(&id, view->players.items, view->players.count, sizeof(ViewPlayer),
                   compare_player);
}

const Value *view_find_property(const View *view, Slot slot, const char *name)
{
    const ViewDetail *detail = view_detail(view, slot);
    for (uint32_t i = 0; i < detail->property_count; i++) {
        if (strcmp(view->symbols.items[detail->properties[i].name], name) == 0) {
            return &detail->properties[i].value;
        }
    }
    return NULL;
}

const char *view_serial_text(const View *view, uint32_t serial)
{
    Symbol symbol =
        serial < view->symbols.count ? serial : int_map_get(&view->reused_symbols, serial);
    return symbol != INT_MAP_ABSENT && view_symbol_serial(view, symbol) == serial
               ? view->symbols.items[symbol]
               : NULL;
}

const char *actor_name_spell(const char *base, uint32_t number, char text[ACTOR_NAME_CAPACITY])
{
    text_copy(text, LIMIT_NAME_BYTES + 1, base);
    if (number > 0) {
        snprintf(text + strlen(text), ACTOR_NAME_CAPACITY - LIMIT_NAME_BYTES, ".%u", number);
    }
    return text;
}

const char *view_spell_name(const View *view, ActorName name, char text[ACTOR_NAME_CAPACITY])
{
    return actor_name_spell(view->symbols.items[name.base], name.number, text);
}

#define NUMBER(key, unit)                                                                          \
    {                                                                                              \
#key, unit, offsetof(FlockDef, key)                                                        \
    }
const FlockNumber FLOCK_NUMBERS[] = {
    NUMBER(cruise_speed, "cm/s"),   NUMBER(rest_distance, "cm"),
    NUMBER(neighbour_radius, "cm"), NUMBER(responsiveness, "/s²"),
    NUMBER(alignment, "/s"),        NUMBER(damping, "/s"),
    NUMBER(foresight, "s"),         NUMBER(fear, "cm/s²"),
    NUMBER(fear_radius, "cm"),      {0},
};

uint32_t view_screen_index(const View *view, PlayerId player)
{
    uint32_t low = 0;
    for (uint32_t high = view->screen_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (view->screens[middle].player < player) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
