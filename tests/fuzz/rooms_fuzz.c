// What three clients say to a server with several rooms, both while those are at work and while
// they rest. Whatever it is, an honest player stays in the main room, and no seat is left taken.
//
// Codes are random, so a message names the lobby's second and third rooms as ROOM_1 and ROOM_2.

#include "fuzz/bundle.h"
#include "fuzz/fuzz.h"
#include "fuzz/house.h"
#include "fuzz/parts.h"

enum {
    STRANGERS = 3,
    ROOMS = 3,
    MOST_HALF_TICKS = 24,
    MOST_PARTS = 100, // since a greeting can make a world
};

typedef struct Party {
    House *house;
    Visitor strangers[STRANGERS];
    uint32_t speaker, half_ticks;
} Party;

static void fill_in_codes(const Lobby *lobby, Bytes *message)
{
    char name[] = "ROOM_0";
    for (uint32_t i = 1; lobby_room(lobby, i); i++) {
        name[strlen("ROOM_")]++;
        uint8_t *found = memmem(message->items, message->count, name, strlen(name));
        if (found) {
            memcpy(found, lobby_room(lobby, i)->code.text, strlen(name));
        }
    }
}

static void say(House *house, Visitor *speaker, Part part)
{
    Bytes message = {0};
    bytes_append(&message, part.bytes, part.size);
    fill_in_codes(house->lobby, &message);
    gateway_receive(house->gateway, speaker->client, message.items, message.count);
    ARRAY_FREE(&message);
}

static void play_part(Party *party, Part part)
{
    House *house = party->house;
    Visitor *speaker = &party->strangers[party->speaker % STRANGERS];
    uint32_t newest = lobby_count(house->lobby) - 1;
    if (part.kind == PART_TICK) {
        (party->half_ticks++ % 2 == 0 ? house_settle : house_lend)(house);
    } else if (part.kind == PART_SPEAKER) {
        party->speaker++;
    } else if (part.kind == PART_CLOSE && newest > 0) {
        lobby_close(house->lobby, lobby_room(house->lobby, newest), "the host asked for that");
    } else if (part.kind == PART_RECONNECT) {
        if (speaker->client) {
            gateway_disconnect(house->gateway, speaker->client, part.size > 0);
        }
        house_let_in(house, speaker, NULL);
    } else if (speaker->client && part.size > 0) {
        say(house, speaker, part);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    House *house = house_open_rooms(bundle_load("farm"), bundle_load("smallest"), ROOMS);
    Party party = {.house = house};
    house_lend(house);
    house_settle(house);
    for (int i = 0; i < STRANGERS; i++) {
        house_let_in(house, &party.strangers[i], NULL);
    }
    Part part;
    Parts rest = {data, data + size};
    for (int i = 0;
         i < MOST_PARTS && party.half_ticks < MOST_HALF_TICKS && parts_next(&rest, &part); i++) {
        play_part(&party, part);
        assert(lobby_count(house->lobby) <= ROOMS);
    }
    house_settle(house);
    house_lend(house);
    house_settle(house);
    house_attend(house, &house->player);
    assert(session_status(house->player.session)->state == SESSION_JOINED);
    gateway_close_all(house->gateway);
    uint32_t held = 0;
    for (uint32_t i = 0; i < lobby_count(house->lobby); i++) {
        const Players *players = room_players(lobby_room(house->lobby, i)->room);
        assert(players->connected == 0);
        held += players_seats_taken(players);
    }
    assert(gateway_seats_taken(house->gateway) == held);
    house_close(house);
    for (int i = 0; i < STRANGERS; i++) {
        visitor_free(&party.strangers[i]);
    }
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    return parts_mutate(data, size, most, seed);
}
