#include "room/social/vote.h"

void vote_free(Vote *vote)
{
    int_map_free(&vote->choices);
}

static void set_open(Vote *vote, bool is_open)
{
    vote->serial += vote->is_open != is_open;
    vote->is_open = is_open;
    int_map_free(&vote->choices);
}

void vote_nominate(Vote *vote, const Offers *offers, const Scene *present)
{
    set_open(vote, false);
    offers_name_scene(present, vote->present);
    const Offer *own = offers_find(offers, vote->present);
    uint32_t total = 0, first = 0;
    for (; offers_at(offers, total); total++) {
        first = offers_at(offers, total) == own ? total : first;
    }
    vote->count = 1;
    total = present->game.has_vote ? total : 0;
    for (uint32_t i = 0; i < total && vote->count < LIMIT_CANDIDATES; i++) {
        const Offer *offer = offers_at(offers, (first + i) % total);
        // A scene with no game has no rounds, so a room could never vote its way out of one.
        if (offer != own && offer->has_game) {
            vote->candidates[vote->count++] = offer;
        }
    }
}

static const char *name_of(const Vote *vote, uint32_t candidate)
{
    return candidate == 0 ? vote->present : vote->candidates[candidate]->name;
}

static void count_votes(Vote *vote, const View *view)
{
    uint32_t votes[LIMIT_CANDIDATES] = {0};
    for (uint32_t i = 0; i < view->players.count; i++) {
        uint32_t choice = int_map_get(&vote->choices, view->players.items[i].id);
        if (choice != INT_MAP_ABSENT) {
            votes[choice]++;
        }
    }
    vote->serial += memcmp(vote->votes, votes, sizeof votes) != 0;
    memcpy(vote->votes, votes, sizeof votes);
}

static uint32_t find_leader(const Vote *vote)
{
    uint32_t rival = 1;
    for (uint32_t i = 2; i < vote->count; i++) {
        rival = vote->votes[i] > vote->votes[rival] ? i : rival;
    }
    return vote->votes[rival] > 0 && vote->votes[rival] >= vote->votes[0] ? rival : 0;
}

void vote_update(Vote *vote, const View *view)
{
    const Standing *standing = &view->standing;
    bool is_over = standing->phase == ROUND_OVER;
    bool has_time = is_over && view->tick < standing->ends;
    if (!vote->is_open && has_time && vote->count > 1) {
        set_open(vote, true);
    }
    if (!vote->is_open) {
        return;
    }
    count_votes(vote, view);
    // If the round is no longer over, something else has started the next, and the vote is void.
    if (!has_time) {
        vote->winner = is_over ? vote->candidates[find_leader(vote)] : NULL;
        set_open(vote, false);
    }
}

bool vote_close(Vote *vote)
{
    if (!vote->is_open || vote->votes[find_leader(vote)] == 0) {
        return false;
    }
    vote->winner = vote->candidates[find_leader(vote)];
    set_open(vote, false);
    return true;
}

void vote_cast(Vote *vote, PlayerId player, const char *scene)
{
    for (uint32_t i = 0; vote->is_open && i < vote->count; i++) {
        if (strcmp(name_of(vote, i), scene) == 0 && int_map_get(&vote->choices, player) != i) {
            int_map_set(&vote->choices, player, i);
            vote->serial++;
        }
    }
}

void vote_pack(const Vote *vote, PlayerId player, Bytes *packed)
{
    WireCandidate candidates[LIMIT_CANDIDATES];
    WireCandidate *list[LIMIT_CANDIDATES];
    uint32_t choice = int_map_get(&vote->choices, player);
    uint32_t leader = find_leader(vote);
    for (uint32_t i = 0; i < vote->count; i++) {
        drover__v1__candidate__init(&candidates[i]);
        candidates[i].scene = (char *)name_of(vote, i);
        candidates[i].votes = vote->votes[i];
        candidates[i].chosen = i == choice;
        candidates[i].leading = i == leader;
        list[i] = &candidates[i];
    }
    WireBallot ballot = DROVER__V1__BALLOT__INIT;
    ballot.n_candidates = vote->is_open ? vote->count : 0;
    ballot.candidates = list;
    codec_pack(&SERVER_MESSAGE(BALLOT, .ballot = &ballot).base, packed);
}

const Offer *vote_take_winner(Vote *vote)
{
    const Offer *winner = vote->winner;
    vote->winner = NULL;
    return winner;
}
