#include "unit/lobby/site.h"

#include "base/memory.h"
#include "lobby/state.h"
#include "lobby/visitors.h"
#include "unit/testing.h"

static void drop_line(void *context, const Bytes *line)
{
    (void)context, (void)line;
}

static void wake(void *site)
{
    sem_post(&((Site *)site)->woken);
}

Site *site_open(uint32_t max_rooms, const char *state_path)
{
    static const char *const SCENES[] = {"meadow", "derby"};
    assert_true(sodium_init() >= 0);
    Site *site = MEMORY_NEW(Site);
    site->log.take_line = drop_line;
    sem_init(&site->woken, 0, 0);
    site->offers = offers_open(SCENES, COUNT_OF(SCENES), &site->log);
    site->workers = workers_create(2);
    GatewayRules rules = {.max_players = 200, .max_per_address = 64, .allow_plain = true};
    site->gateway = gateway_create(&rules, NULL, &site->log);
    RoomOptions room = {.seats = rules.max_players,
                        .state_path = state_path,
                        .save_seconds = 0.2,
                        .offers = site->offers};
    site->lobby = lobby_create(&(LobbyOptions){room, max_rooms, wake, site}, site->gateway,
                               site->workers, &site->log);
    visitors_welcome(site->lobby);
    assert_int_equal(lobby_start(site->lobby, &(Error){0}), EXIT_DONE);
    return site;
}

static void clear(Messages *messages)
{
    for (uint32_t i = 0; i < messages->count; i++) {
        ARRAY_FREE(&messages->items[i]);
    }
    ARRAY_FREE(messages);
}

void site_close(Site *site)
{
    site_settle(site);
    gateway_close_all(site->gateway);
    assert_true(lobby_finish(site->lobby, &(RunResult){0}, &(Error){0}));
    assert_true(lobby_destroy(site->lobby));
    gateway_destroy(site->gateway);
    for (uint32_t i = 0; i < site->guests.count; i++) {
        Guest *guest = site->guests.items[i];
        session_destroy(guest->session);
        clear(&guest->said);
        clear(&guest->heard);
        free(guest);
    }
    ARRAY_FREE(&site->guests);
    workers_destroy(site->workers);
    offers_close(site->offers);
    sem_destroy(&site->woken);
    free(site);
}

static void keep(Messages *messages, const void *bytes, size_t size)
{
    Bytes copy = {0};
    bytes_append(&copy, bytes, size);
    ARRAY_PUSH(messages, copy);
}

static void hear(void *guest, Channel channel, const void *bytes, size_t size)
{
    (void)channel;
    keep(&((Guest *)guest)->heard, bytes, size);
}

static void say(void *guest, Channel channel, const uint8_t *bytes, size_t size)
{
    (void)channel;
    keep(&((Guest *)guest)->said, bytes, size);
}

static size_t queued_bytes(void *guest)
{
    (void)guest;
    return 0;
}

static void close_link(void *guest, Refusal reason)
{
    (void)reason;
    ((Guest *)guest)->client = NULL;
}

Guest *site_invite(Site *site, uint32_t address, SessionOptions options)
{
    static const LinkType LINK = {"test", hear, queued_bytes, close_link, NULL, NULL};
    Guest *guest = MEMORY_NEW(Guest);
    guest->client =
        gateway_accept(site->gateway, &(Link){&LINK, guest, address_from_ipv4(htonl(address)),
                                              .largest_unreliable_bytes = 1200});
    options.context = guest;
    options.send = say;
    guest->session = session_create(&options, site->now_s);
    ARRAY_PUSH(&site->guests, guest);
    return guest;
}

void site_hang_up(Site *site, Guest *guest, bool says_goodbye)
{
    if (guest->client) {
        gateway_disconnect(site->gateway, guest->client, says_goodbye);
        guest->client = NULL;
    }
}

void site_begin_beat(Site *site)
{
    site->now_s += TICK_SECONDS;
    lobby_tick(site->lobby, clock_now_ns());
    gateway_tick(site->gateway);
}

void site_attend(Site *site)
{
    for (uint32_t i = 0; i < site->guests.count; i++) {
        Guest *guest = site->guests.items[i];
        for (uint32_t j = 0; j < guest->heard.count; j++) {
            const Bytes *message = &guest->heard.items[j];
            session_receive(guest->session, message->items, message->count, site->now_s);
        }
        clear(&guest->heard);
        session_update(guest->session, site->now_s);
        for (uint32_t j = 0; guest->client && j < guest->said.count; j++) {
            const Bytes *message = &guest->said.items[j];
            gateway_receive(site->gateway, guest->client, message->items, message->count);
        }
        clear(&guest->said);
    }
}

// No room is let catch up, so that each has one tick for each beat, however slow the machine.
void site_settle(Site *site)
{
    while (scheduler_count_all(site->lobby->scheduler) > 0) {
        sem_wait(&site->woken);
        lobby_collect(site->lobby);
        lobby_end_ticks(site->lobby);
        site->lobby->returned.count = 0;
    }
}

void site_play(Site *site, int beats)
{
    for (int i = 0; i < beats; i++) {
        site_begin_beat(site);
        site_attend(site);
        site_settle(site);
    }
}
