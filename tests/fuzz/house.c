#include "fuzz/house.h"

#include "common/memory.h"
#include "fuzz/exercise.h"
#include "fuzz/parts.h"
#include "host/keeping.h"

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
    ((Visitor *)visitor)->guest = NULL;
}

static const LinkType LINK = {"fuzz", hear, queued_bytes, hang_up, NULL};

void house_let_in(House *house, Visitor *visitor, const SessionOptions *honest)
{
    Link link = {&LINK, visitor, address_from_ipv4(htonl(INADDR_LOOPBACK)), PROTOCOL_SMALLEST_MTU};
    visitor->guest = guests_arrive(house->host.guests, &link);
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
         visitor->guest && parts_next(&news, &part);) {
        guests_hear(house->host.guests, visitor->guest, part.bytes, part.size);
    }
}

House *house_open(Scene *scene, RunOptions options, Error *error)
{
    House *house = MEMORY_NEW(House);
    Host *host = &house->host;
    options.simd = exercise_simd();
    options.has_simd = true;
    house->options =
        (HostOptions){.run = options, .rules = {4, 4, .audit = true}, .state_path = "."};
    host->options = &house->options;
    host->log = &house->log;
    host->admin_token = "key";
    host->run = run_create(scene, &options, NULL, host->log, error);
    if (!host->run || sodium_init() < 0) {
        free(house);
        return NULL;
    }
    host->guests = guests_create(&house->options.rules, NULL, host->log);
    if (options.resume) {
        keeping_resume(host, options.resume);
    }
    guests_publish(host->guests, run_view(host->run));
    house_let_in(house, &house->player, &(SessionOptions){.name = "Ada"});
    session_steer(house->player.session, (Steer){-STEER_FULL, 0});
    return house;
}

void house_close(House *house)
{
    guests_dismiss_all(house->host.guests);
    guests_destroy(house->host.guests);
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
        guests_add_inputs(host->guests, run_inputs(host->run));
        run_play_bots(host->run, guests_free_seats(host->guests));
        run_step(host->run);
        run_publish(host->run);
        run_report(host->run);
    }
    guests_publish(host->guests, run_view(host->run));
    guests_send(host->guests, run_view(host->run));
    guests_note_tick(host->guests, 1000, false);
    house->now_s += TICK_SECONDS;
    return true;
}
