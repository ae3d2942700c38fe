// One world's players, whether or not they are connected just now, and its replication. This is the
// part of admission that belongs to a world: seats, teams and tickets. It knows nothing of links.

#pragma once

#include "proto/codec.h"
#include "replication/probes.h"
#include "room/social/social.h"

enum {
    TICKET_BYTES = 24,
    TICKET_DIGEST_BYTES = 32,
};

typedef struct PlayersOptions {
    ReplicationOptions replication; // its max_connections is the number of seats
    PlayerId first_player; // new players are numbered from here, passing over those in the view
    bool audit;            // let in clients that ask for the truth
    const Log *log;        // for chat; may be null
    bool has_neighbours;   // other rooms share the server's seats
} PlayersOptions;

typedef struct Ticket {
    PlayerId player;
    uint8_t digest[TICKET_DIGEST_BYTES];
    bool is_held;         // its player is not connected
    bool round_has_ended; // since then
    Tick held_ticks;
    Tick safe_ticks;   // for how much longer it could be held against a newcomer
    uint64_t identity; // as setup_hash_identity(); 0 for none
    char fixed_team[LIMIT_NAME_BYTES + 1]; // by their token; empty for none
    bool may_be_astray;                    // from that team
} Ticket;

// In the order in which they came.
typedef ARRAY(Connection *) Watchers;

// Other folders only read it.
typedef struct Players {
    PlayersOptions options;
    Replication *replication;
    Probes *probes;
    Social *social;
    uint32_t connected;    // spectators and onlookers included
    ARRAY(Ticket) tickets; // one for each player who is connected or held
    Watchers spectators, onlookers;
    PlayerId next_player;
    // From the last view.
    Standing standing;
    uint64_t scene_serial;
    uint32_t game_seats;      // for players alone; 0 if the scene sets no limit
    ARRAY(PlayerId) in_world; // sorted
} Players;

typedef struct Admission {
    Refusal refusal;
    char text[LIMIT_TEXT_BYTES + 1]; // empty for the refusal's usual one
    PlayerId player;                 // NO_PLAYER for a spectator
    PersonId person;
    bool resumed;
    Connection *displaced; // a spectator or an onlooker who must make room, or null
    uint8_t ticket[TICKET_BYTES];
} Admission;

// What is kept of a ticket. False if it is of the wrong size.
bool ticket_digest(ProtobufCBinaryData shown, const uint8_t *holder,
                   uint8_t digest[TICKET_DIGEST_BYTES]);

// libsodium must have been initialised.
Players *players_create(const PlayersOptions *options);
void players_destroy(Players *players);

// Gives a player with a good ticket their old place, and any other who gets in a new ticket. Unless
// it refuses, end the displaced connection, and with PLAYER_RESUMES any that the player has; then
// connect them.
// A ticket works only for the holder that it was given to: TICKET_DIGEST_BYTES, or null for anyone.
Admission players_admit(Players *players, const WireHello *hello, const uint8_t *holder);
// The same, where other rooms have left this one only so many of the server's seats.
Admission players_admit_within(Players *players, const WireHello *hello, const uint8_t *holder,
                               uint32_t seats);
// Whether the greeting has the ticket of a held place that is safe from newcomers.
bool players_keep_seat_for(const Players *players, const WireHello *hello, const uint8_t *holder);
// Of the options, give the carrier, the MTU and the budget.
Connection *players_connect(Players *players, const WireHello *hello, const Admission *admission,
                            ConnectionOptions options);
void players_disconnect(Players *players, Connection *connection, PlayerFate fate);
// What the gateway knows of a player who has just connected. They are put in the fixed team, which
// may be empty, in every scene that has it.
void players_vouch(Players *players, const Admission *admission, uint64_t identity,
                   const char *fixed_team);
// Holds a place for a player of a restored world. With a null digest nobody can claim it.
void players_hold(Players *players, PlayerId player, const uint8_t *digest, uint64_t identity);
// Null unless that player's place is being held.
const Ticket *players_find_held(const Players *players, PlayerId player);
// Gives up a held place, and with it the ticket.
void players_release(Players *players, const Ticket *ticket);
// Those that no player has, or has held for them.
uint32_t players_free_seats(const Players *players);
// Those that a newcomer could not have: of players, of spectators, and held ones that are safe.
uint32_t players_seats_taken(const Players *players);
// Players who were cut off less than two minutes ago. A world should not close on them.
uint32_t players_awaited(const Players *players);

// For a world that stands still because it is empty: its held places lose their safety all the
// same.
void players_pass_time(Players *players, Tick ticks);

// Once a tick and in this order. They are as replication's. A pause leaves out the first.
const Input *players_take_inputs(Players *players, uint32_t *count);
void players_publish(Players *players, const View *view);
void players_flush(Players *players, const View *view);
