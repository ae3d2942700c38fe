#include "room/social/roster.h"

#include <assert.h>

enum {
    SPARE_ENTRIES = 16
};

void roster_free(Roster *roster)
{
    ARRAY_FREE(&roster->places);
    ARRAY_FREE(&roster->vacant);
    int_map_free(&roster->by_player);
    journal_free(&roster->journal);
}

static bool is_newest(const void *context, JournalEntry entry)
{
    const Roster *roster = context;
    return roster->places.items[entry.key].serial == entry.serial;
}

// With no member, the place is vacant.
static void fill_place(Roster *roster, uint32_t place, const Member *member)
{
    RosterPlace *filled = &roster->places.items[place];
    filled->member = member ? *member : (Member){0};

    WireMember wire = DROVER__V1__MEMBER__INIT;
    wire.place = place;
    wire.vacant = !member;
    wire.player = filled->member.player;
    wire.person = filled->member.person;
    wire.name = filled->member.name;
    wire.team = filled->member.team;
    wire.bot = filled->member.is_bot;
    wire.away = filled->member.is_away;
    WireRoster change = DROVER__V1__ROSTER__INIT;
    change.n_members = 1;
    change.members = (WireMember *[]){&wire};
    filled->serial = journal_add(&roster->journal, place, &change.base);

    if (roster->journal.entries.count > roster->places.count * 5 / 4 + SPARE_ENTRIES) {
        journal_compact(&roster->journal, is_newest, roster);
        assert(roster->journal.entries.count == roster->places.count);
    }
}

uint32_t roster_add(Roster *roster, const Member *member)
{
    uint32_t place = roster->places.count;
    if (roster->vacant.count > 0) {
        place = roster->vacant.items[--roster->vacant.count];
    } else {
        ARRAY_RESIZE(&roster->places, place + 1);
    }
    if (member->player != NO_PLAYER) {
        int_map_set(&roster->by_player, member->player, place);
    }
    fill_place(roster, place, member);
    return place;
}

void roster_remove(Roster *roster, uint32_t place)
{
    assert(place < roster->places.count);
    int_map_remove(&roster->by_player, roster->places.items[place].member.player);
    fill_place(roster, place, NULL);
    ARRAY_PUSH(&roster->vacant, place);
}

static bool is_same(const Member *a, const Member *b)
{
    return a->person == b->person && a->team == b->team && a->is_bot == b->is_bot &&
           a->is_away == b->is_away && strcmp(a->name, b->name) == 0;
}

static void update_player(Roster *roster, const ViewPlayer *player, PersonId person)
{
    Member member = {.person = person,
                     .player = player->id,
                     .team = player->team,
                     .is_bot = player->is_bot,
                     .is_away = !player->is_bot && person == NO_PERSON};
    memcpy(member.name, player->name, sizeof member.name);
    uint32_t place = int_map_get(&roster->by_player, player->id);
    if (place == INT_MAP_ABSENT) {
        place = roster_add(roster, &member);
    }
    const Member *listed = &roster->places.items[place].member;
    member.person = member.is_away ? listed->person : person;
    if (!is_same(listed, &member)) {
        fill_place(roster, place, &member);
    }
    roster->places.items[place].seen = roster->updates;
}

void roster_update(Roster *roster, const View *view,
                   PersonId (*find_person)(const void *context, PlayerId player),
                   const void *context)
{
    roster->updates++;
    for (uint32_t i = 0; i < view->players.count; i++) {
        const ViewPlayer *player = &view->players.items[i];
        update_player(roster, player, find_person(context, player->id));
    }
    for (uint32_t place = 0; roster->by_player.count > view->players.count; place++) {
        const RosterPlace *listed = &roster->places.items[place];
        if (listed->member.player != NO_PLAYER && listed->seen != roster->updates) {
            roster_remove(roster, place);
        }
    }
}

const Member *roster_find(const Roster *roster, PlayerId player)
{
    uint32_t place = int_map_get(&roster->by_player, player);
    return place == INT_MAP_ABSENT ? NULL : &roster->places.items[place].member;
}
