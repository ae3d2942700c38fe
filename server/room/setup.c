#include "room/setup.h"

#include "base/hash.h"
#include "model/protocol.h"
#include "proto/codec.h"
#include "stored/stored_file.h"

void setup_free(RoomSetup *setup)
{
    ARRAY_FREE(&setup->barred);
}

const Offer *setup_game(const RoomSetup *setup)
{
    return setup->led_from ? setup->led_from : setup->offer;
}

void setup_move_on(RoomSetup *setup, const Offer *offer)
{
    setup->led_from = offer->is_fetched ? setup_game(setup) : NULL;
    setup->offer = offer;
}

uint64_t setup_hash_identity(const char *identity)
{
    return identity[0] ? hash_text(identity) : 0;
}

void setup_bar(RoomSetup *setup, uint64_t identity)
{
    if (identity == 0 || setup_is_barred(setup, identity)) {
        return;
    }
    if (setup->barred.count == LIMIT_BARRED) {
        ARRAY_REMOVE(&setup->barred, 0);
    }
    ARRAY_PUSH(&setup->barred, identity);
}

bool setup_is_barred(const RoomSetup *setup, uint64_t identity)
{
    for (uint32_t i = 0; i < setup->barred.count; i++) {
        if (setup->barred.items[i] == identity) {
            return true;
        }
    }
    return false;
}

void setup_pack(const RoomSetup *setup, const Offers *offers, Bytes *packed)
{
    Drover__V1__StoredRoom stored = DROVER__V1__STORED_ROOM__INIT;
    if (setup->offer) {
        stored.scene = (char *)setup_game(setup)->name;
        stored.first_scene = (char *)offers_at(offers, 0)->name;
        stored.source = setup->offer->is_fetched ? (char *)setup->offer->source : stored.source;
    }
    stored.bots = setup->bots;
    stored.listed = setup->is_listed;
    stored.has_leader = setup->has_leader;
    stored.warm_up = setup->is_warming_up;
    stored.n_barred = setup->barred.count;
    stored.barred = setup->barred.items;
    codec_pack(&stored.base, packed);
}

static void take_choices(RoomSetup *setup, const Drover__V1__StoredRoom *stored)
{
    setup->bots = stored->bots < PROTOCOL_ROOM_BOTS ? stored->bots : PROTOCOL_ROOM_BOTS;
    setup->is_listed = stored->listed;
    setup->has_leader = stored->has_leader;
    setup->is_warming_up = stored->warm_up;
    setup->barred.count = 0;
    for (size_t i = 0; i < stored->n_barred && i < LIMIT_BARRED; i++) {
        ARRAY_PUSH(&setup->barred, stored->barred[i]);
    }
}

bool setup_unpack(RoomSetup *setup, Offers *offers, bool is_main, const Bytes *packed,
                  const Log *log, Error *error)
{
    Arena arena = {0};
    const Drover__V1__StoredRoom none = DROVER__V1__STORED_ROOM__INIT;
    const Drover__V1__StoredRoom *stored =
        codec_unpack(&drover__v1__stored_room__descriptor, packed->items, packed->count, &arena);
    stored = stored ? stored : &none;
    const Offer *offer = NULL;
    if (offers && (!is_main || offers_find(offers, stored->first_scene) == offers_at(offers, 0))) {
        offer = stored->source[0] ? offers_fetch(offers, stored->source, log)
                                  : offers_find(offers, stored->scene);
    }
    if (offer) {
        setup->offer = offers_find(offers, stored->scene);
        setup_move_on(setup, offer);
    }
    if (offer && !is_main) {
        take_choices(setup, stored);
    } else if (!is_main) {
        error_set(error, "its scene, \"%s\", is not on offer",
                  stored->source[0] ? stored->source : stored->scene);
    }
    arena_free(&arena);
    return offer || is_main;
}
