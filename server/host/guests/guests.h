// Everyone who is connected, by any listener. This joins their links to replication, and applies
// the rules that depend on where a connection comes from and how its link is doing.

#pragma once

#include "common/log.h"
#include "host/guests/door.h"
#include "host/guests/roster.h"
#include "host/listener.h"
#include "replication/replication.h"

typedef struct Guests Guests;
typedef struct Guest Guest;

typedef struct GuestRules {
    uint32_t max_players;     // spectators included
    uint32_t max_per_address; // loopback is exempt
    bool audit;               // let load tests ask for the true state
    const char *password;     // borrowed; null for none
} GuestRules;

// The workers and the log are borrowed. libsodium must have been initialised.
Guests *guests_create(const GuestRules *rules, Workers *workers, const Log *log);
// Call guests_dismiss_all() first.
void guests_destroy(Guests *guests);

const GuestRules *guests_rules(const Guests *guests);
ReplicationStatus guests_status(const Guests *guests);
Door *guests_door(Guests *guests);
Roster *guests_roster(Guests *guests);
// Those that no player has, or has held for them.
uint32_t guests_free_seats(const Guests *guests);

typedef struct GuestFacts {
    uint64_t id; // never used again
    const Link *link;
    ConnectionStatus status;
} GuestFacts;

// For an operator. Indices and facts are good until the next tick.
uint32_t guests_count(const Guests *guests);
GuestFacts guests_describe(const Guests *guests, uint32_t index);
// False if there is no such guest.
bool guests_kick(Guests *guests, uint64_t id);
// A ban also ends the connections from that address.
void guests_set_banned(Guests *guests, Address address, bool banned);

// For listeners. A guest is good until it is lost, or its link is closed.
Guest *guests_arrive(Guests *guests, const Link *link);
// Counts pieces of work that the guest has caused, such as messages. False if it is being ended,
// for too many of them or for any other reason, and should be given no more time.
bool guests_charge(Guests *guests, Guest *guest, uint32_t pieces);
void guests_refuse(Guests *guests, Guest *guest, Refusal reason);
void guests_hear(Guests *guests, Guest *guest, const uint8_t *message, size_t size);
// A player who did not say goodbye may come back with their ticket.
void guests_lose(Guests *guests, Guest *guest, bool said_goodbye);

// For the loop, once a tick and in this order.
void guests_add_inputs(Guests *guests, Inputs *inputs);
void guests_publish(Guests *guests, const View *view);
void guests_send(Guests *guests, const View *view);
void guests_note_tick(Guests *guests, uint64_t took_ns, bool late);

// Tells everyone that the server is stopping, and closes their links.
void guests_dismiss_all(Guests *guests);

enum {
    GUEST_DEPTHS = 1 + CONNECTION_DEPTHS
};
// Asks for what charging and hearing read; see common/memory.h.
void guests_prefetch(const Guest *guest, int depth);
