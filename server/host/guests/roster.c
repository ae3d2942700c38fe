// A ticket is random, and only its digest is kept, so a checkpoint gives nobody's ticket away. A
// held place never keeps a newcomer out: when seats run short, it is given up.

#include "host/guests/roster.h"

#include <sodium.h>

enum {
    TICKET_BYTES = 24
};

void roster_free(Roster *roster)
{
    ARRAY_FREE(&roster->members);
    ARRAY_FREE(&roster->leaving);
}

static void digest_ticket(const uint8_t *ticket, uint8_t digest[ROSTER_DIGEST_BYTES])
{
    crypto_generichash(digest, ROSTER_DIGEST_BYTES, ticket, TICKET_BYTES, NULL, 0);
}

static Member *find_holder(Roster *roster, const Greeting *greeting)
{
    if (greeting->ticket_size != TICKET_BYTES) {
        return NULL;
    }
    uint8_t digest[ROSTER_DIGEST_BYTES];
    digest_ticket(greeting->ticket, digest);
    for (uint32_t i = 0; i < roster->members.count; i++) {
        if (memcmp(roster->members.items[i].digest, digest, sizeof digest) == 0) {
            return &roster->members.items[i];
        }
    }
    return NULL;
}

static void give_up_place(Roster *roster, uint32_t index)
{
    ARRAY_PUSH(&roster->leaving, roster->members.items[index].player);
    ARRAY_SWAP_REMOVE(&roster->members, index);
}

static void give_up_longest_held(Roster *roster)
{
    uint32_t longest = 0;
    Tick soonest = UINT64_MAX;
    for (uint32_t i = 0; i < roster->members.count; i++) {
        Tick leaves_at = roster->members.items[i].leaves_at;
        if (leaves_at != 0 && leaves_at < soonest) {
            longest = i;
            soonest = leaves_at;
        }
    }
    if (soonest != UINT64_MAX) {
        give_up_place(roster, longest);
    }
}

void roster_admit(Roster *roster, const Greeting *greeting, Admission *admission)
{
    Member *holder = greeting->spectator ? NULL : find_holder(roster, greeting);
    // Their old connection may not have timed out yet, and then the seat that they need is theirs.
    if (holder && holder->leaves_at == 0 && admission->refusal == REFUSAL_FULL &&
        !greeting->audit) {
        admission->refusal = REFUSAL_NONE;
    }
    if (greeting->spectator || admission->refusal != REFUSAL_NONE) {
        return;
    }
    admission->ticket_size = TICKET_BYTES;
    if (holder) {
        holder->leaves_at = 0;
        admission->player = holder->player;
        admission->resumed = true;
        memcpy(admission->ticket, greeting->ticket, TICKET_BYTES);
        return;
    }
    if (roster->members.count >= roster->seats) {
        give_up_longest_held(roster);
    }
    Member member = {.player = admission->player};
    randombytes_buf(admission->ticket, TICKET_BYTES);
    digest_ticket(admission->ticket, member.digest);
    ARRAY_PUSH(&roster->members, member);
}

void roster_depart(Roster *roster, PlayerId player, bool may_return, Tick now)
{
    for (uint32_t i = 0; i < roster->members.count; i++) {
        if (roster->members.items[i].player != player) {
            continue;
        }
        if (may_return) {
            roster->members.items[i].leaves_at = now + ROSTER_GRACE_TICKS;
        } else {
            ARRAY_SWAP_REMOVE(&roster->members, i);
        }
        return;
    }
}

void roster_expect(Roster *roster, PlayerId player, const uint8_t *digest, Tick now)
{
    Member member = {.player = player, .leaves_at = now + ROSTER_GRACE_TICKS};
    if (digest) {
        memcpy(member.digest, digest, sizeof member.digest);
    }
    ARRAY_PUSH(&roster->members, member);
}

void roster_add_inputs(Roster *roster, Tick now, Inputs *inputs)
{
    for (uint32_t i = roster->members.count; i-- > 0;) {
        Tick leaves_at = roster->members.items[i].leaves_at;
        if (leaves_at != 0 && leaves_at <= now) {
            give_up_place(roster, i);
        }
    }
    for (uint32_t i = 0; i < roster->leaving.count; i++) {
        ARRAY_PUSH(&inputs->list, (Input){.type = INPUT_LEAVE, .player = roster->leaving.items[i]});
    }
    roster->leaving.count = 0;
}
