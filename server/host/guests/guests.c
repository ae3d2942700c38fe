// Replication may end a connection in the middle of any call, and must not be called back then. So
// an ending is only noted, and carried out by the next sweep.

#include "host/guests/guests.h"

#include "common/clock.h"
#include "common/memory.h"
#include "host/guests/guest_log.h"
#include "host/run/bots.h"
#include "replication/probes.h"

enum {
    // With this much reliable data waiting, a client gets no more frames until it has caught up.
    BUSY_QUEUE_BYTES = 256 << 10,
    MOST_QUEUE_BYTES = 8 << 20,
    MOST_BUSY_TICKS = 30 * TICKS_PER_SECOND,
    // A client sends about a hundred a second at most. What a hold-up has kept back comes at once.
    PIECES_PER_SECOND = 1000,
    PIECES_AT_ONCE = 4000,
    CROWDED_BEYOND_SEATS = 64,
};

struct Guest {
    Guests *guests;
    uint64_t id;
    Link link;
    Connection *connection;
    uint32_t index; // in Guests.list
    uint32_t busy_ticks;
    Tick arrived;
    // By the wall clock, since clients send no less when ticks run slow.
    uint64_t paid_off_ns;
    bool is_admitted, is_spectator, is_ending;
    Refusal ending;
};

struct Guests {
    GuestRules rules;
    GuestLog log;
    Replication *replication;
    Probes *probes;
    Door door;
    Roster roster;
    Tick now; // counted here, since the world may be paused or restored
    ARRAY(Guest *) list;
    uint64_t last_id;
    IntMap count_by_address;
};

static void send_message(void *context, Channel channel, const uint8_t *data, size_t size)
{
    Guest *guest = context;
    guest->link.type->send(guest->link.peer, channel, data, size);
}

static void note_ending(void *context, Refusal reason)
{
    Guest *guest = context;
    guest->is_ending = true;
    guest->ending = reason;
}

static size_t queued_bytes(const Guest *guest)
{
    return guest->link.type->queued_bytes(guest->link.peer);
}

static bool is_busy(void *context)
{
    const Link *link = &((Guest *)context)->link;
    return queued_bytes(context) > BUSY_QUEUE_BYTES ||
           (link->type->is_behind && link->type->is_behind(link->peer));
}

static void hear_probe(void *context, const uint8_t *data, size_t size)
{
    Guest *guest = context;
    probes_receive(guest->guests->probes, guest->connection, data, size);
}

static void admit(void *context, const Greeting *greeting, Admission *admission)
{
    Guest *guest = context;
    Guests *guests = guest->guests;
    if (door_check(&guests->door, guest->link.address, guests->now, greeting, admission)) {
        roster_admit(&guests->roster, greeting, admission);
    }
}

Guests *guests_create(const GuestRules *rules, Workers *workers, const Log *log)
{
    ReplicationOptions options = replication_default_options();
    options.max_players = rules->max_players;
    options.first_player = MOST_BOTS + 1;
    options.workers = workers;
    options.audit = rules->audit;
    options.probe = hear_probe;
    options.admit = admit;

    Guests *guests = MEMORY_NEW(Guests);
    *guests = (Guests){.rules = *rules,
                       .log = guest_log_make(log),
                       .replication = replication_create(&options),
                       .probes = probes_create(),
                       .roster.seats = rules->max_players};
    door_set_up(&guests->door, rules->password);
    return guests;
}

void guests_destroy(Guests *guests)
{
    replication_destroy(guests->replication);
    probes_destroy(guests->probes);
    door_free(&guests->door);
    roster_free(&guests->roster);
    ARRAY_FREE(&guests->list);
    int_map_free(&guests->count_by_address);
    free(guests);
}

const GuestRules *guests_rules(const Guests *guests)
{
    return &guests->rules;
}

ReplicationStatus guests_status(const Guests *guests)
{
    return replication_status(guests->replication);
}

Door *guests_door(Guests *guests)
{
    return &guests->door;
}

Roster *guests_roster(Guests *guests)
{
    return &guests->roster;
}

uint32_t guests_free_seats(const Guests *guests)
{
    uint32_t taken = guests->roster.members.count;
    return taken < guests->rules.max_players ? guests->rules.max_players - taken : 0;
}

uint32_t guests_count(const Guests *guests)
{
    return guests->list.count;
}

GuestFacts guests_describe(const Guests *guests, uint32_t index)
{
    const Guest *guest = guests->list.items[index];
    return (GuestFacts){guest->id, &guest->link, replication_connection_status(guest->connection)};
}

void guests_refuse(Guests *guests, Guest *guest, Refusal reason)
{
    replication_refuse(guests->replication, guest->connection, reason, NULL);
}

bool guests_kick(Guests *guests, uint64_t id)
{
    for (uint32_t i = 0; i < guests->list.count; i++) {
        if (guests->list.items[i]->id == id) {
            guests_refuse(guests, guests->list.items[i], REFUSAL_KICKED);
            return true;
        }
    }
    return false;
}

void guests_set_banned(Guests *guests, Address address, bool banned)
{
    door_set_banned(&guests->door, address, banned);
    for (uint32_t i = 0; banned && i < guests->list.count; i++) {
        Guest *guest = guests->list.items[i];
        if (address_key(guest->link.address) == address_key(address)) {
            guests_refuse(guests, guest, REFUSAL_BANNED);
        }
    }
}

Guest *guests_arrive(Guests *guests, const Link *link)
{
    Guest *guest = MEMORY_NEW(Guest);
    *guest = (Guest){.guests = guests,
                     .id = ++guests->last_id,
                     .link = *link,
                     .index = guests->list.count,
                     .arrived = guests->now};
    ARRAY_PUSH(&guests->list, guest);

    ConnectionOptions options =
        replication_default_connection((Carrier){guest, send_message, note_ending, is_busy});
    options.mtu_bytes = link->largest_unreliable_bytes;
    guest->connection = replication_connect(guests->replication, &options);
    uint32_t from_there = address_count(&guests->count_by_address, link->address, 1);
    if (door_is_banned(&guests->door, link->address)) {
        guests_refuse(guests, guest, REFUSAL_BANNED);
    } else if (from_there > guests->rules.max_per_address && !address_is_loopback(link->address)) {
        guests_refuse(guests, guest, REFUSAL_ADDRESS_FULL);
    }
    return guest;
}

void guests_prefetch(const Guest *guest, int depth)
{
    if (depth == 0) {
        memory_prefetch_between(guest, guest + 1);
    } else {
        replication_prefetch(guest->connection, depth - 1);
    }
}

bool guests_charge(Guests *guests, Guest *guest, uint32_t pieces)
{
    const uint64_t piece_ns = NS_PER_SECOND / PIECES_PER_SECOND;
    uint64_t now_ns = clock_now_ns();
    guest->paid_off_ns =
        (guest->paid_off_ns > now_ns ? guest->paid_off_ns : now_ns) + pieces * piece_ns;
    if (guest->paid_off_ns > now_ns + PIECES_AT_ONCE * piece_ns) {
        guests_refuse(guests, guest, REFUSAL_FLOODING);
    }
    return !guest->is_ending;
}

void guests_hear(Guests *guests, Guest *guest, const uint8_t *message, size_t size)
{
    if (guest->is_ending) {
        return;
    }
    replication_receive(guests->replication, guest->connection, message, size);
    if (!guest->is_admitted) {
        ConnectionStatus status = replication_connection_status(guest->connection);
        guest->is_admitted = status.admitted;
        guest->is_spectator = status.spectator;
        if (status.admitted) {
            guest_log_join(&guests->log, &guest->link, &status);
        }
    }
}

void guests_lose(Guests *guests, Guest *guest, bool said_goodbye)
{
    ConnectionStatus status = replication_connection_status(guest->connection);
    status.spectator = guest->is_spectator; // which a refusal has made replication forget
    bool is_news = guest->ending != REFUSAL_SHUTTING_DOWN;
    if (is_news && guest->is_admitted) {
        guest_log_leave(&guests->log, &guest->link, &status, guest->ending, said_goodbye);
    } else if (is_news && guest->is_ending) {
        guest_log_refusal(&guests->log, &guest->link, guest->ending);
    }
    probes_forget(guests->probes, guest->connection);
    bool may_return = guest->is_ending ? guest->ending == REFUSAL_STALLED ||
                                             guest->ending == REFUSAL_SHUTTING_DOWN
                                       : !said_goodbye;
    bool is_kept = replication_disconnect(guests->replication, guest->connection, may_return);
    roster_depart(&guests->roster, status.player, is_kept, guests->now);
    address_count(&guests->count_by_address, guest->link.address, -1);
    guests->list.items[guests->list.count - 1]->index = guest->index;
    ARRAY_SWAP_REMOVE(&guests->list, guest->index);
    free(guest);
}

static void sweep(Guests *guests)
{
    for (uint32_t i = guests->list.count; i-- > 0;) {
        Guest *guest = guests->list.items[i];
        if (guest->is_ending) {
            guest->link.type->close(guest->link.peer, guest->ending);
            guests_lose(guests, guest, false);
        }
    }
}

void guests_add_inputs(Guests *guests, Inputs *inputs)
{
    uint32_t count;
    const Input *taken = replication_take_inputs(guests->replication, &count);
    for (uint32_t i = 0; i < count; i++) {
        ARRAY_PUSH(&inputs->list, taken[i]);
    }
    roster_add_inputs(&guests->roster, guests->now, inputs);
}

void guests_publish(Guests *guests, const View *view)
{
    replication_publish(guests->replication, view);
}

static void police(Guests *guests, Guest *guest)
{
    guest->busy_ticks = is_busy(guest) ? guest->busy_ticks + 1 : 0;
    if (guest->busy_ticks > MOST_BUSY_TICKS || queued_bytes(guest) > MOST_QUEUE_BYTES) {
        guests_refuse(guests, guest, REFUSAL_STALLED);
    }
    bool is_crowded = guests->list.count > guests->rules.max_players + CROWDED_BEYOND_SEATS;
    if (is_crowded && !guest->is_admitted &&
        guests->now - guest->arrived > CROWDED_PATIENCE_TICKS) {
        guests_refuse(guests, guest, REFUSAL_NO_GREETING);
    }
}

void guests_send(Guests *guests, const View *view)
{
    replication_flush(guests->replication);
    probes_answer(guests->probes, view);
    guests->now++;
    for (uint32_t i = 0; i < guests->list.count; i++) {
        police(guests, guests->list.items[i]);
    }
    sweep(guests);
    guest_log_tick(&guests->log);
}

void guests_note_tick(Guests *guests, uint64_t took_ns, bool late)
{
    probes_note_tick(guests->probes, took_ns, late);
}

void guests_dismiss_all(Guests *guests)
{
    for (uint32_t i = 0; i < guests->list.count; i++) {
        guests_refuse(guests, guests->list.items[i], REFUSAL_SHUTTING_DOWN);
    }
    sweep(guests);
}
