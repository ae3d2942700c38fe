#include "view/following.h"

#include <string.h>

#include "base/text.h"

// Unsigned differences wrap, which puts the ids up to `last` behind all the others.
static bool comes_sooner(uint64_t id, uint64_t other, uint64_t last)
{
    return id - last - 1 < other - last - 1;
}

// The herder of that name, or of any with a null one, that comes next after `last`.
static const Figure *next_herder(const Sight *sight, const char *name, ActorId last)
{
    const Figure *next = NULL;
    for (uint32_t i = 0; i < sight->figures.count; i++) {
        const Figure *figure = &sight->figures.items[i];
        if (figure->name && (!name || strcmp(figure->name, name) == 0) &&
            (!next || comes_sooner(figure->id, next->id, last))) {
            next = figure;
        }
    }
    return next;
}

static const Member *next_player(const Company *company, PlayerId last)
{
    const Member *next = NULL;
    for (uint32_t i = 0; i < company->members.count; i++) {
        const Member *member = &company->members.items[i];
        if (member->player != NO_PLAYER &&
            (!next || comes_sooner(member->player, next->player, last))) {
            next = member;
        }
    }
    return next;
}

void following_next(Following *following, const Company *company, const Sight *sight)
{
    const Member *member = next_player(company, following->player);
    const Figure *herder = next_herder(sight, member ? member->name : NULL, following->herder);
    *following = (Following){.player = member ? member->player : NO_PLAYER,
                             .herder = herder ? herder->id : NO_ACTOR};
    text_copy(following->name, sizeof following->name,
              member   ? member->name
              : herder ? herder->name
                       : "");
}

const Figure *following_update(Following *following, const Company *company, const Sight *sight)
{
    if (following->player != NO_PLAYER) {
        const Member *member = next_player(company, following->player - 1);
        if (!member || member->player != following->player) {
            *following = (Following){0};
        }
    }
    const Figure *herder = sight_find(sight, following->herder);
    if (!herder && following->name[0]) {
        herder = next_herder(sight, following->name, NO_ACTOR);
    }
    following->herder = herder ? herder->id : NO_ACTOR;
    return herder;
}
