// A ticket is random, and only its digest is kept, so a checkpoint gives nobody's ticket away.
//
// The place of a player who is cut off is held for the rest of the round, and for two minutes at
// least. That is counted in the world's steps, so a pause adds nothing.
//
// When seats run short, a held place competes with newcomers. It is safe from them for as long as
// its player had been on, up to those two minutes, so nobody can fill a world by joining and
// hanging up. While nobody plays on a server with one room, it is safe only for as long as a reload
// may take.

#include "room/players.h"

#include <assert.h>
#include <sodium.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"
#include "room/social/teams.h"

enum {
    HOLD_TICKS = 2 * 60 * TICKS_PER_SECOND,
    RELOAD_TICKS = 15 * TICKS_PER_SECOND,
    // A round that has no clock may never end.
    OPEN_ROUND_TICKS = 60 * 60 * TICKS_PER_SECOND,
};

static Refusal receive_social(void *players, Connection *connection,
                              const WireClientMessage *message, const char **text)
{
    return social_receive(((Players *)players)->social, connection, message, text);
}

Players *players_create(const PlayersOptions *options)
{
    Players *players = MEMORY_NEW(Players);
    *players = (Players){
        .options = *options, .probes = probes_create(), .next_player = options->first_player};
    players->options.replication.probe = probes_receive;
    players->options.replication.probe_context = players->probes;
    ReplicationOptions replication = players->options.replication;
    replication.max_connections += LIMIT_ONLOOKERS;
    replication.social = receive_social;
    replication.social_context = players;
    players->replication = replication_create(&replication);
    players->social = social_create(players->replication, options->log);
    return players;
}

void players_destroy(Players *players)
{
    social_destroy(players->social);
    replication_destroy(players->replication);
    probes_destroy(players->probes);
    ARRAY_FREE(&players->tickets);
    ARRAY_FREE(&players->spectators);
    ARRAY_FREE(&players->onlookers);
    ARRAY_FREE(&players->in_world);
    free(players);
}

bool ticket_digest(ProtobufCBinaryData shown, const uint8_t *holder,
                   uint8_t digest[TICKET_DIGEST_BYTES])
{
    if (shown.len != TICKET_BYTES) {
        return false;
    }
    crypto_generichash(digest, TICKET_DIGEST_BYTES, shown.data, TICKET_BYTES, holder,
                       holder ? TICKET_DIGEST_BYTES : 0);
    return true;
}

static Ticket *find_ticket(const Players *players, ProtobufCBinaryData shown, const uint8_t *holder)
{
    uint8_t digest[TICKET_DIGEST_BYTES];
    if (!ticket_digest(shown, holder, digest)) {
        return NULL;
    }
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

static uint32_t count_seated(const Players *players)
{
    return players->connected - players->onlookers.count;
}

static bool is_full(const Players *players)
{
    return count_seated(players) >= players->options.replication.max_connections;
}

static bool is_held_safely(const Players *players, const Ticket *ticket)
{
    bool anyone_plays = count_seated(players) > players->spectators.count;
    return ticket->is_held && ticket->safe_ticks > 0 &&
           (anyone_plays || players->options.has_neighbours || ticket->held_ticks < RELOAD_TICKS);
}

// Gives up the place that has been held longest, of those that are not safe. False if all are.
static bool free_a_seat(Players *players)
{
    const Ticket *longest = NULL;
    for (uint32_t i = 0; i < players->tickets.count; i++) {
        const Ticket *ticket = &players->tickets.items[i];
        bool is_safe = !ticket->is_held || is_held_safely(players, ticket);
        if (!is_safe && (!longest || ticket->held_ticks > longest->held_ticks)) {
            longest = ticket;
        }
    }
    if (longest) {
        players_release(players, longest);
    }
    return longest != NULL;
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
    assert(players_free_seats(players) > 0);
    players->next_player += players->next_player == NO_PLAYER;
    for (uint32_t i = 0; i < players->in_world.count; i++) {
        players->next_player += players->in_world.items[i] == players->next_player;
    }
    Ticket ticket = {.player = players->next_player++};
    randombytes_buf(secret, TICKET_BYTES);
    ticket_digest((ProtobufCBinaryData){TICKET_BYTES, secret}, holder, ticket.digest);
    ARRAY_PUSH(&players->tickets, ticket);
    return ticket.player;
}

static bool is_onlooker(const WireHello *hello)
{
    return hello->spectator && hello->onlooker && !hello->audit;
}

// Their old connection may not have timed out yet, and then the seat that they need is theirs.
// Otherwise a spectator may have borrowed it.
static Admission admit_again(Players *players, Ticket *ticket, const WireHello *hello)
{
    Admission admission = {.player = ticket->player, .resumed = true};
    const Watchers *spectators = &players->spectators;
    if (ticket->is_held && is_full(players)) {
        if (spectators->count == 0) { // it was restored into a world with fewer seats
            return (Admission){.refusal = REFUSAL_FULL};
        }
        admission.displaced = spectators->items[spectators->count - 1];
    }
    ticket->is_held = false;
    memcpy(admission.ticket, hello->ticket.data, TICKET_BYTES);
    return admission;
}

static Admission admit_newcomer(Players *players, const WireHello *hello, const uint8_t *holder)
{
    Admission admission = {0};
    if (hello->team[0] && !teams_match(&players->standing, hello->team)) {
        refuse_team(&players->standing, hello->team, &admission);
        return admission;
    }
    uint32_t playing = count_seated(players) - players->spectators.count;
    if (players->game_seats > 0 && playing >= players->game_seats) {
        return (Admission){.refusal = REFUSAL_FULL,
                           .text = "every seat in this game is taken; you can still watch"};
    }
    while (players_free_seats(players) == 0) {
        if (!free_a_seat(players)) {
            return (Admission){.refusal = REFUSAL_FULL,
                               .text = "the server is full, with seats held for players who "
                                       "were cut off; try again in two minutes"};
        }
    }
    admission.player = issue_ticket(players, admission.ticket, holder);
    return admission;
}

static Admission find_seat(Players *players, const WireHello *hello, const uint8_t *holder)
{
    if (is_onlooker(hello)) {
        // The one who has looked longest has seen what there is to see.
        const Watchers *others = &players->onlookers;
        return (Admission){.displaced = others->count < LIMIT_ONLOOKERS ? NULL : others->items[0]};
    }
    if (hello->audit && !players->options.audit) {
        return (Admission){.refusal = REFUSAL_AUDIT_OFF};
    }
    Ticket *ticket = hello->spectator ? NULL : find_ticket(players, hello->ticket, holder);
    if (ticket && (ticket->is_held || !hello->keep_connected)) {
        return admit_again(players, ticket, hello);
    }
    if (is_full(players)) {
        return (Admission){.refusal = REFUSAL_FULL};
    }
    return hello->spectator ? (Admission){0} : admit_newcomer(players, hello, holder);
}

Admission players_admit(Players *players, const WireHello *hello, const uint8_t *holder)
{
    Admission admission = find_seat(players, hello, holder);
    // One with neither a key nor a token is known by their ticket, if they have one.
    const uint8_t *ticket = admission.player == NO_PLAYER ? NULL : admission.ticket;
    admission.person = holder ? social_find_person(players->social, holder, TICKET_DIGEST_BYTES)
                              : social_find_person(players->social, ticket, TICKET_BYTES);
    return admission;
}

Admission players_admit_within(Players *players, const WireHello *hello, const uint8_t *holder,
                               uint32_t seats)
{
    uint32_t *limit = &players->options.replication.max_connections, own = *limit;
    *limit = seats < own ? seats : own;
    Admission admission = players_admit(players, hello, holder);
    *limit = own;
    return admission;
}

bool players_keep_seat_for(const Players *players, const WireHello *hello, const uint8_t *holder)
{
    const Ticket *ticket = hello->spectator ? NULL : find_ticket(players, hello->ticket, holder);
    return ticket && is_held_safely(players, ticket);
}

// One with no key, token or name cannot be known again, but must not be taken for anyone else.
static const char *name_guest(char text[LIMIT_NAME_BYTES])
{
    snprintf(text, LIMIT_NAME_BYTES, "guest:%08x%08x", randombytes_random(), randombytes_random());
    return text;
}

Connection *players_connect(Players *players, const WireHello *hello, const Admission *admission,
                            ConnectionOptions options)
{
    assert(admission->refusal == REFUSAL_NONE);
    const WirePoint *point = hello->viewpoint;
    options.player = admission->player;
    options.resumed = admission->resumed;
    options.audit = hello->audit;
    options.is_onlooker = is_onlooker(hello);
    options.name = hello->name;
    char guest[LIMIT_NAME_BYTES];
    bool is_known = hello->name[0] || (options.identity && options.identity[0]);
    options.identity = is_known ? options.identity : name_guest(guest);
    const char *team = teams_match(&players->standing, hello->team);
    options.team = team ? team : "";
    options.features = features_read(hello->features, hello->n_features);
    if (options.is_onlooker) {
        options.features &= FEATURE_BIT(FEATURE_ART);
    }
    options.person = admission->person;
    options.viewpoint = point ? &(Vec2){point->x, point->y} : NULL;
    options.ticket = admission->ticket;
    options.ticket_size = admission->player == NO_PLAYER ? 0 : TICKET_BYTES;
    players->connected++;
    Connection *connection = replication_connect(players->replication, &options);
    social_connect(players->social, connection, &options);
    if (options.player == NO_PLAYER) {
        Watchers *watchers = options.is_onlooker ? &players->onlookers : &players->spectators;
        ARRAY_PUSH(watchers, connection);
    }
    assert(count_seated(players) <= players->options.replication.max_connections);
    return connection;
}

static void remove_watcher(Watchers *watchers, const Connection *connection)
{
    uint32_t at = 0;
    while (watchers->items[at] != connection) {
        at++;
        assert(at < watchers->count);
    }
    ARRAY_REMOVE(watchers, at);
}

static void hold(Ticket *ticket)
{
    ticket->is_held = true;
    ticket->round_has_ended = false;
    ticket->held_ticks = 0;
}

void players_disconnect(Players *players, Connection *connection, PlayerFate fate)
{
    ConnectionStatus status = replication_connection_status(connection);
    PlayerId player = status.player;
    if (player == NO_PLAYER) {
        remove_watcher(status.is_onlooker ? &players->onlookers : &players->spectators, connection);
    }
    social_disconnect(players->social, connection);
    probes_forget(players->probes, connection);
    players->connected--;
    bool stays = replication_disconnect(players->replication, connection, fate);
    for (uint32_t i = 0; fate != PLAYER_RESUMES && i < players->tickets.count; i++) {
        if (players->tickets.items[i].player == player && stays) {
            hold(&players->tickets.items[i]);
        } else if (players->tickets.items[i].player == player) {
            ARRAY_SWAP_REMOVE(&players->tickets, i);
        }
    }
}

static Ticket *ticket_of(const Players *players, PlayerId player)
{
    for (uint32_t i = players->tickets.count; i-- > 0;) {
        if (players->tickets.items[i].player == player) {
            return &players->tickets.items[i];
        }
    }
    return NULL;
}

void players_vouch(Players *players, const Admission *admission, uint64_t identity,
                   const char *fixed_team)
{
    Ticket *ticket = ticket_of(players, admission->player);
    if (ticket) {
        ticket->identity = identity;
        text_copy(ticket->fixed_team, sizeof ticket->fixed_team, fixed_team);
        ticket->may_be_astray = admission->resumed;
    }
}

const Ticket *players_find_held(const Players *players, PlayerId player)
{
    const Ticket *ticket = ticket_of(players, player);
    return ticket && ticket->is_held ? ticket : NULL;
}

void players_release(Players *players, const Ticket *ticket)
{
    assert(ticket->is_held);
    give_up_place(players, (uint32_t)(ticket - players->tickets.items));
}

void players_hold(Players *players, PlayerId player, const uint8_t *digest, uint64_t identity)
{
    Ticket ticket = {
        .player = player, .is_held = true, .safe_ticks = HOLD_TICKS, .identity = identity};
    if (digest) {
        memcpy(ticket.digest, digest, sizeof ticket.digest);
    }
    // Numbers go on rising, since a room's leader is the player with the lowest.
    players->next_player = player >= players->next_player ? player + 1 : players->next_player;
    ARRAY_PUSH(&players->tickets, ticket);
}

uint32_t players_free_seats(const Players *players)
{
    uint32_t seats = players->options.replication.max_connections;
    seats = players->game_seats > 0 && players->game_seats < seats ? players->game_seats : seats;
    return players->tickets.count < seats ? seats - players->tickets.count : 0;
}

uint32_t players_seats_taken(const Players *players)
{
    uint32_t taken = count_seated(players);
    for (uint32_t i = 0; i < players->tickets.count; i++) {
        taken += is_held_safely(players, &players->tickets.items[i]);
    }
    return taken;
}

uint32_t players_awaited(const Players *players)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < players->tickets.count; i++) {
        const Ticket *ticket = &players->tickets.items[i];
        count += ticket->is_held && ticket->held_ticks < HOLD_TICKS;
    }
    return count;
}

void players_pass_time(Players *players, Tick ticks)
{
    assert(players->connected == 0);
    for (uint32_t i = 0; i < players->tickets.count; i++) {
        Ticket *ticket = &players->tickets.items[i];
        ticket->safe_ticks = ticket->safe_ticks > ticks ? ticket->safe_ticks - ticks : 0;
    }
}

static bool has_expired(const Ticket *ticket, const Standing *standing)
{
    bool round_goes_on = !ticket->round_has_ended &&
                         (standing->phase == ROUND_PLAYING || standing->phase == ROUND_OVER) &&
                         (standing->ends != 0 || ticket->held_ticks < OPEN_ROUND_TICKS);
    return ticket->held_ticks >= HOLD_TICKS && !round_goes_on;
}

// A scene that lacks a player's team deals them another, and the world forgets the first.
static void return_to_fixed_team(Players *players, Ticket *ticket)
{
    const char *team = ticket->may_be_astray && ticket->fixed_team[0]
                           ? teams_match(&players->standing, ticket->fixed_team)
                           : NULL;
    if (team) {
        replication_add_text(players->replication, INPUT_TEAM, ticket->player, team);
    }
    ticket->may_be_astray = false;
}

const Input *players_take_inputs(Players *players, uint32_t *count)
{
    for (uint32_t i = players->tickets.count; i-- > 0;) {
        Ticket *ticket = &players->tickets.items[i];
        return_to_fixed_team(players, ticket);
        if (!ticket->is_held) {
            ticket->safe_ticks += ticket->safe_ticks < HOLD_TICKS;
        } else if (has_expired(ticket, &players->standing)) {
            give_up_place(players, i);
        } else {
            ticket->held_ticks++;
            ticket->safe_ticks -= ticket->safe_ticks > 0;
        }
    }
    social_give_inputs(players->social);
    return replication_take_inputs(players->replication, count);
}

void players_publish(Players *players, const View *view)
{
    if (players->standing.round != 0 && players->standing.round != view->standing.round) {
        for (uint32_t i = 0; i < players->tickets.count; i++) {
            players->tickets.items[i].round_has_ended = true;
        }
    }
    for (uint32_t i = 0; players->scene_serial != view->scene_serial && i < players->tickets.count;
         i++) {
        players->tickets.items[i].may_be_astray = true;
    }
    players->scene_serial = view->scene_serial;
    players->standing = view->standing;
    players->game_seats = view->seats;
    ARRAY_RESIZE(&players->in_world, view->players.count);
    for (uint32_t i = 0; i < view->players.count; i++) {
        players->in_world.items[i] = view->players.items[i].id;
    }
    replication_publish(players->replication, view);
    social_publish(players->social, view);
}

void players_flush(Players *players, const View *view)
{
    replication_flush(players->replication);
    probes_answer(players->probes, view);
}
