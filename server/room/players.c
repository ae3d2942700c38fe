// A ticket is random, and only its digest is kept, so a checkpoint gives nobody's ticket away. A
// held place never keeps a newcomer out: when seats run short, it is given up.

#include "room/players.h"

#include <assert.h>
#include <sodium.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"

enum {
    HOLD_TICKS = 30 * TICKS_PER_SECOND
};

Players *players_create(const PlayersOptions *options)
{
    Players *players = MEMORY_NEW(Players);
    *players = (Players){
        .options = *options, .probes = probes_create(), .next_player = options->first_player};
    players->options.replication.probe = probes_receive;
    players->options.replication.probe_context = players->probes;
    players->replication = replication_create(&players->options.replication);
    return players;
}

void players_destroy(Players *players)
{
    replication_destroy(players->replication);
    probes_destroy(players->probes);
    ARRAY_FREE(&players->tickets);
    ARRAY_FREE(&players->in_world);
    free(players);
}

static Ticket *find_ticket(Players *players, ProtobufCBinaryData shown, const uint8_t *holder)
{
    if (shown.len != TICKET_BYTES) {
        return NULL;
    }
    uint8_t digest[TICKET_DIGEST_BYTES];
    crypto_generichash(digest, sizeof digest, shown.data, TICKET_BYTES, holder,
                       holder ? TICKET_DIGEST_BYTES : 0);
    for (uint32_t i = 0; i < players->tickets.count; i++) {
        if (memcmp(players->tickets.items[i].digest, digest, sizeof digest) == 0) {
            return &players->tickets.items[i];
        }
    }
    return NULL;
}

static void give_up_place(Players *players, uint32_t index)
{
    replication_release(players->replication, players->tickets.items[index].player);
    ARRAY_SWAP_REMOVE(&players->tickets, index);
}

static void give_up_longest_held(Players *players)
{
    uint32_t longest = 0;
    Tick soonest = UINT64_MAX;
    for (uint32_t i = 0; i < players->tickets.count; i++) {
        Tick expires = players->tickets.items[i].expires;
        if (expires != 0 && expires < soonest) {
            longest = i;
            soonest = expires;
        }
    }
    if (soonest != UINT64_MAX) {
        give_up_place(players, longest);
    }
}

static bool has_team(const Standing *standing, const char *team)
{
    for (uint32_t i = 0; i < standing->team_count; i++) {
        if (strcmp(standing->teams[i].name, team) == 0) {
            return true;
        }
    }
    return false;
}

static void refuse_team(const Standing *standing, const char *team, Admission *admission)
{
    char text[(LIMIT_TEAMS + 2) * (LIMIT_NAME_BYTES + 2)];
    int size = snprintf(text, sizeof text, "there is no team \"%s\"; this game has", team);
    for (uint32_t i = 0; i < standing->team_count; i++) {
        const char *name = standing->teams[i].name;
        size += snprintf(text + size, sizeof text - size, "%s %s", i > 0 ? "," : "",
                         name[0] ? name : "no teams");
    }
    admission->refusal = REFUSAL_UNKNOWN_TEAM;
    text_copy(admission->text, sizeof admission->text, text);
}

static PlayerId issue_ticket(Players *players, uint8_t secret[TICKET_BYTES], const uint8_t *holder)
{
    if (players_free_seats(players) == 0) {
        give_up_longest_held(players);
    }
    players->next_player += players->next_player == NO_PLAYER;
    for (uint32_t i = 0; i < players->in_world.count; i++) {
        players->next_player += players->in_world.items[i] == players->next_player;
    }
    Ticket ticket = {.player = players->next_player++};
    randombytes_buf(secret, TICKET_BYTES);
    crypto_generichash(ticket.digest, sizeof ticket.digest, secret, TICKET_BYTES, holder,
                       holder ? TICKET_DIGEST_BYTES : 0);
    ARRAY_PUSH(&players->tickets, ticket);
    return ticket.player;
}

Admission players_admit(Players *players, const WireHello *hello, const uint8_t *holder)
{
    Admission admission = {0};
    Ticket *ticket = hello->spectator ? NULL : find_ticket(players, hello->ticket, holder);
    bool is_full = players->connected >= players->options.replication.max_connections;
    // Their old connection may not have timed out yet, and then the seat that they need is theirs.
    bool has_seat = ticket && ticket->expires == 0 && !hello->audit;
    if (is_full && !has_seat) {
        admission.refusal = REFUSAL_FULL;
    } else if (hello->audit && !players->options.audit) {
        admission.refusal = REFUSAL_AUDIT_OFF;
    } else if (!is_full && !hello->spectator && hello->team[0] &&
               !has_team(&players->standing, hello->team)) {
        refuse_team(&players->standing, hello->team, &admission);
    } else if (ticket) {
        ticket->expires = 0;
        admission.player = ticket->player;
        admission.resumed = true;
        memcpy(admission.ticket, hello->ticket.data, TICKET_BYTES);
    } else if (!hello->spectator) {
        admission.player = issue_ticket(players, admission.ticket, holder);
    }
    return admission;
}

Connection *players_connect(Players *players, const WireHello *hello, const Admission *admission,
                            ConnectionOptions options)
{
    assert(admission->refusal == REFUSAL_NONE);
    const WirePoint *point = hello->viewpoint;
    options.player = admission->player;
    options.resumed = admission->resumed;
    options.audit = hello->audit;
    options.name = hello->name;
    options.team = hello->team;
    options.viewpoint = point ? &(Vec2){point->x, point->y} : NULL;
    options.ticket = admission->ticket;
    options.ticket_size = admission->player == NO_PLAYER ? 0 : TICKET_BYTES;
    players->connected++;
    return replication_connect(players->replication, &options);
}

void players_disconnect(Players *players, Connection *connection, PlayerFate fate)
{
    PlayerId player = replication_connection_status(connection).player;
    probes_forget(players->probes, connection);
    players->connected--;
    bool stays = replication_disconnect(players->replication, connection, fate);
    for (uint32_t i = 0; fate != PLAYER_RESUMES && i < players->tickets.count; i++) {
        if (players->tickets.items[i].player == player && stays) {
            players->tickets.items[i].expires = players->now + HOLD_TICKS;
        } else if (players->tickets.items[i].player == player) {
            ARRAY_SWAP_REMOVE(&players->tickets, i);
        }
    }
}

void players_hold(Players *players, PlayerId player, const uint8_t *digest)
{
    Ticket ticket = {.player = player, .expires = players->now + HOLD_TICKS};
    if (digest) {
        memcpy(ticket.digest, digest, sizeof ticket.digest);
    }
    ARRAY_PUSH(&players->tickets, ticket);
}

uint32_t players_free_seats(const Players *players)
{
    uint32_t seats = players->options.replication.max_connections;
    return players->tickets.count < seats ? seats - players->tickets.count : 0;
}

const Input *players_take_inputs(Players *players, uint32_t *count)
{
    for (uint32_t i = players->tickets.count; i-- > 0;) {
        Tick expires = players->tickets.items[i].expires;
        if (expires != 0 && expires <= players->now) {
            give_up_place(players, i);
        }
    }
    return replication_take_inputs(players->replication, count);
}

void players_publish(Players *players, const View *view)
{
    players->standing = view->standing;
    ARRAY_RESIZE(&players->in_world, view->players.count);
    for (uint32_t i = 0; i < view->players.count; i++) {
        players->in_world.items[i] = view->players.items[i].id;
    }
    replication_publish(players->replication, view);
}

void players_flush(Players *players, const View *view)
{
    players->now++;
    replication_flush(players->replication);
    probes_answer(players->probes, view);
}
