#include "fuzz/house.h"

#include "base/memory.h"
#include "fuzz/exercise.h"
#include "fuzz/parts.h"
#include "lobby/state.h"
#include "lobby/visitors.h"
#include "secure/sealer.h"

static void hear(void *visitor, Channel channel, const void *bytes, size_t size)
{
    (void)channel;
    parts_add(&((Visitor *)visitor)->heard, PART_MESSAGE, bytes, size);
}

static void say(void *visitor, Channel channel, const uint8_t *bytes, size_t size)
{
    (void)channel;
    parts_add(&((Visitor *)visitor)->said, PART_MESSAGE, bytes, size);
}

static size_t queued_bytes(void *visitor)
{
    (void)visitor;
    return 0;
}

static void hang_up(void *visitor, Refusal reason)
{
    (void)reason;
    ((Visitor *)visitor)->client = NULL;
}

static const LinkType LINK = {"fuzz", hear, queued_bytes, hang_up, NULL, NULL};

void house_let_in(House *house, Visitor *visitor, const SessionOptions *honest)
{
    Link link = {&LINK, visitor, address_from_ipv4(htonl(INADDR_LOOPBACK)),
                 .largest_unreliable_bytes = PROTOCOL_SMALLEST_MTU + SEAL_OVERHEAD_BYTES};
    visitor->client = gateway_accept(house->gateway, &link);
    if (honest) {
        SessionOptions options = *honest;
        options.features = FEATURES_ALL;
        options.context = visitor;
        options.send = say;
        visitor->session = session_create(&options, house->now_s);
    }
}

void visitor_free(Visitor *visitor)
{
    session_destroy(visitor->session);
    ARRAY_FREE(&visitor->said);
    ARRAY_FREE(&visitor->heard);
}

// The messages since the last call. A tick is marked after them.
static Parts take_news(Bytes *parts, uint32_t *taken)
{
    uint32_t first = *taken, end = parts->count;
    parts_add(parts, PART_TICK, "", 0);
    *taken = parts->count;
    return (Parts){parts->items + first, parts->items + end};
}

void house_attend(House *house, Visitor *visitor)
{
    Part part;
    for (Parts news = take_news(&visitor->heard, &visitor->heard_taken);
         parts_next(&news, &part);) {
        session_receive(visitor->session, part.bytes, part.size, house->now_s);
    }
    session_update(visitor->session, house->now_s);
    for (Parts news = take_news(&visitor->said, &visitor->said_taken);
         visitor->client && parts_next(&news, &part);) {
        gateway_receive(house->gateway, visitor->client, part.bytes, part.size);
    }
}

static void free_house(House *house)
{
    lobby_destroy(house->lobby);
    gateway_destroy(house->gateway);
    offers_close(house->offers);
    visitor_free(&house->player);
    sem_destroy(&house->woken);
    free(house);
}

static void wake(void *house)
{
    sem_post(&((House *)house)->woken);
}

static House *open_house(Scene *scene, Scene *second, uint32_t max_rooms, RunOptions options,
                         Error *error)
{
    if (sodium_init() < 0) {
        abort();
    }
    House *house = MEMORY_NEW(House);
    options.simd = exercise_simd();
    options.has_simd = true;
    house->offers = offers_create();
    offers_add(house->offers, "scene", scene);
    if (second) {
        offers_add(house->offers, "second", second);
    }
    sem_init(&house->woken, 0, 0);
    house->gateway =
        gateway_create(&(GatewayRules){.max_players = 4, .max_per_address = 4}, NULL, &house->log);
    LobbyOptions lobby = {
        {options, .seats = 4, .audit = true, .offers = house->offers}, max_rooms, wake, house};
    house->lobby = lobby_create(&lobby, house->gateway, NULL, &house->log);
    house->room = lobby_room(house->lobby, 0)->room;
    visitors_welcome(house->lobby);
    if (lobby_start(house->lobby, error) != EXIT_DONE) {
        free_house(house);
        return NULL;
    }
    house_let_in(house, &house->player, &(SessionOptions){.name = "Ada"});
    session_steer(house->player.session, (Steer){-STEER_FULL, 0});
    return house;
}

House *house_open(Scene *scene, RunOptions options, Error *error)
{
    return open_house(scene, NULL, 1, options, error);
}

House *house_open_rooms(Scene *scene, Scene *second, uint32_t max_rooms)
{
    return open_house(scene, second, max_rooms, (RunOptions){0}, &(Error){0});
}

void house_lend(House *house)
{
    house_attend(house, &house->player);
    lobby_tick(house->lobby, clock_now_ns());
    gateway_tick(house->gateway);
    house->now_s += TICK_SECONDS;
}

// No room is let catch up, so that an input does the same on a slow machine.
void house_settle(House *house)
{
    Lobby *lobby = house->lobby;
    while (scheduler_count_all(lobby->scheduler) > 0) {
        sem_wait(&house->woken);
        lobby_collect(lobby);
        lobby_end_ticks(lobby);
        lobby->returned.count = 0;
    }
}

void house_close(House *house)
{
    gateway_close_all(house->gateway);
    lobby_finish(house->lobby, &(RunResult){0}, &(Error){0});
    free_house(house);
}

bool house_tick(House *house)
{
    if (!exercise_view(run_view(room_run(house->room)))) {
        return false;
    }
    house_lend(house);
    lobby_end_ticks(house->lobby);
    lobby_catch_up(house->lobby);
    return true;
}
