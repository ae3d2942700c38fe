#include "fuzz/house.h"

#include "base/memory.h"
#include "fuzz/exercise.h"
#include "fuzz/parts.h"
#include "host/keeping.h"
#include "room/run/bots.h"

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

static const LinkType LINK = {"fuzz", hear, queued_bytes, hang_up, NULL};

void house_let_in(House *house, Visitor *visitor, const SessionOptions *honest)
{
    Link link = {&LINK, visitor, address_from_ipv4(htonl(INADDR_LOOPBACK)), PROTOCOL_SMALLEST_MTU,
                 0};
    visitor->client = gateway_accept(house->host.gateway, &link);
    if (honest) {
        SessionOptions options = *honest;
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
        gateway_receive(house->host.gateway, visitor->client, part.bytes, part.size);
    }
}

House *house_open(Scene *scene, RunOptions options, Error *error)
{
    House *house = MEMORY_NEW(House);
    Host *host = &house->host;
    options.simd = exercise_simd();
    options.has_simd = true;
    house->options = (HostOptions){
        .run = options, .rules = {.max_players = 4, .max_per_address = 4}, .state_path = "."};
    host->options = &house->options;
    host->log = &house->log;
    host->admin_token = "key";
    host->run = run_create(scene, &options, NULL, host->log, error);
    if (!host->run || sodium_init() < 0) {
        free(house);
        return NULL;
    }
    PlayersOptions players = {replication_default_options(), MOST_BOTS + 1, .audit = true};
    players.replication.max_connections = house->options.rules.max_players;
    host->players = players_create(&players);
    host->gateway = gateway_create(&house->options.rules, host->players, host->log);
    if (options.resume) {
        keeping_resume(host, options.resume);
    }
    players_publish(host->players, run_view(host->run));
    house_let_in(house, &house->player, &(SessionOptions){.name = "Ada"});
    session_steer(house->player.session, (Steer){-STEER_FULL, 0});
    return house;
}

void house_close(House *house)
{
    gateway_close_all(house->host.gateway);
    gateway_destroy(house->host.gateway);
    players_destroy(house->host.players);
    control_free(&house->host.control);
    run_finish(house->host.run, &(RunResult){0}, &(Error){0});
    visitor_free(&house->player);
    free(house);
}

bool house_tick(House *house)
{
    Host *host = &house->host;
    if (!exercise_view(run_view(host->run))) {
        return false;
    }
    house_attend(house, &house->player);
    if (!host->control.is_paused) {
        control_apply(&host->control, host->run);
        uint32_t count;
        const Input *inputs = players_take_inputs(host->players, &count);
        for (uint32_t i = 0; i < count; i++) {
            ARRAY_PUSH(&run_inputs(host->run)->list, inputs[i]);
        }
        run_play_bots(host->run, players_free_seats(host->players));
        run_step(host->run);
        run_publish(host->run);
        run_report(host->run);
    }
    players_publish(host->players, run_view(host->run));
    players_flush(host->players, run_view(host->run));
    gateway_tick(host->gateway);
    probes_note_tick(host->players->probes, 1000, false);
    house->now_s += TICK_SECONDS;
    return true;
}
