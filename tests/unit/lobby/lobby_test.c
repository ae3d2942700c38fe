// Labels: threads

#include <ftw.h>

#include "base/random.h"
#include "replication/frame_writer.h"
#include "room/run/scene_open.h"
#include "unit/lobby/site.h"
#include "unit/memory_cap.h"
#include "unit/testing.h"

enum {
    STRANGER = 0x0A000001
};

static HostedRoom *open_meadow(Site *site, uint32_t bots)
{
    return lobby_open(site->lobby, (RoomSetup){.offer = offers_at(site->offers, 0), .bots = bots});
}

static const SessionStatus *status_of(const Guest *guest)
{
    return session_status(guest->session);
}

// The twin is the same scene and bots, stepped on this thread with no lobby.
static void rooms_that_share_threads_play_as_one_does_alone(void **state)
{
    (void)state;
    Site *site = site_open(16, NULL);
    for (int i = 0; i < 12; i++) {
        site_invite(site, INADDR_LOOPBACK,
                    (SessionOptions){.spectator = true, .opens_room = true, .new_room.bots = 2});
    }
    site_play(site, 41);

    Run *twin = run_create(scene_open("meadow", &site->log), &(RunOptions){.bots = 2}, NULL,
                           &site->log, &(Error){0});
    for (int tick = 0; tick < 40; tick++) {
        run_play_bots(twin, 2);
        run_step(twin);
        run_publish(twin);
    }
    assert_int_equal(lobby_count(site->lobby), 13);
    for (uint32_t i = 1; i < 13; i++) {
        Run *run = room_run(lobby_room(site->lobby, i)->room);
        assert_int_equal(run_hash(run), run_hash(twin));
        assert_ptr_equal(run_scene(run), run_scene(room_run(lobby_room(site->lobby, 0)->room)));
    }
    run_finish(twin, &(RunResult){0}, &(Error){0});
    site_close(site);
}

static void act_at_random(Site *site, Random *random, Arena *arena)
{
    HostedRoom *hosted = lobby_room(site->lobby, random_below(random, lobby_count(site->lobby)));
    Guest *guest =
        site->guests
            .items[site->guests.count - 1 - random_below(random, site->guests.count / 2 + 1)];
    const SessionStatus *status = status_of(guest);
    SessionOptions options = {.room = arena_copy_text(arena, hosted->code.text)};
    switch (random_below(random, 12)) {
    case 0:
        site_invite(site, INADDR_LOOPBACK,
                    (SessionOptions){.opens_room = true, .new_room.bots = 1});
        break;
    case 1:
        site_hang_up(site, guest, random_below(random, 2));
        break;
    case 2:
        session_start_room(guest->session);
        session_set_room_scene(guest->session, random_below(random, 2) ? "derby" : "meadow");
        break;
    case 3:
        session_kick(guest->session, status->player + 1);
        break;
    case 4:
        if (hosted->index > 0 && random_below(random, 3) == 0) {
            lobby_close(site->lobby, hosted, "of chance");
        }
        break;
    case 5:
        options = (SessionOptions){.ticket = status->ticket,
                                   .ticket_size = status->ticket_size,
                                   .room = session_room(guest->session)->code};
        site_invite(site, INADDR_LOOPBACK, options);
        break;
    case 6:
        site_invite(site, INADDR_LOOPBACK, options);
        break;
    default:
        gateway_status(site->gateway);
        if (guest->client) {
            gateway_describe(guest->client);
        }
    }
}

static int remove_file(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

// Everything is done while the rooms are lent. In the end, each room's count of players must be
// that of the guests who believe that they are in it.
static void guests_come_and_go_while_their_rooms_are_at_work(void **state)
{
    (void)state;
    char folder[] = "/tmp/drover-lobby-XXXXXX";
    Site *site = site_open(6, mkdtemp(folder));
    Random random = random_stream(18, 0);
    Arena arena = {0};
    site_invite(site, INADDR_LOOPBACK, (SessionOptions){.opens_room = true});
    for (int beat = 0; beat < 120; beat++) {
        site_begin_beat(site);
        for (int i = 0; i < 3; i++) {
            act_at_random(site, &random, &arena);
            site_attend(site);
        }
        site_settle(site);
    }
    site_play(site, 3);

    uint32_t all = 0;
    for (uint32_t i = 0; i < lobby_count(site->lobby); i++) {
        const HostedRoom *hosted = lobby_room(site->lobby, i);
        uint32_t believers = 0;
        for (uint32_t j = 0; j < site->guests.count; j++) {
            const Guest *guest = site->guests.items[j];
            assert_int_not_equal(status_of(guest)->refusal, REFUSAL_BAD_MESSAGE);
            believers += guest->client && status_of(guest)->state == SESSION_JOINED &&
                         strcmp(session_room(guest->session)->code, hosted->code.text) == 0;
        }
        assert_int_equal(gateway_room_status(hosted->gate).players, believers);
        all += believers;
    }
    assert_true(all > 0 && lobby_totals(site->lobby)->opened > 6);
    site_close(site);
    arena_free(&arena);
    nftw(folder, remove_file, 4, FTW_DEPTH | FTW_PHYS);
}

static void an_empty_room_closes_after_five_minutes(void **state)
{
    (void)state;
    Site *site = site_open(4, NULL);
    Code empty = open_meadow(site, 2)->code, paused = open_meadow(site, 0)->code;
    Code busy = open_meadow(site, 0)->code;
    site_invite(site, STRANGER, (SessionOptions){.room = busy.text});
    Guest *cut_off = site_invite(site, STRANGER, (SessionOptions){.room = paused.text});
    site_play(site, 3);
    room_set_paused(lobby_find(site->lobby, paused.text)->room, true);
    site_hang_up(site, cut_off, false);
    site_play(site, 4);
    assert_int_equal(lobby_find(site->lobby, empty.text)->summary.tick, 0);

    uint64_t closes_ns = lobby_find(site->lobby, empty.text)->asleep_since_ns + 300 * NS_PER_SECOND;
    lobby_tick(site->lobby, closes_ns - 2 * NS_PER_SECOND);
    site_settle(site);
    assert_int_equal(lobby_count(site->lobby), 4);
    lobby_tick(site->lobby, closes_ns);
    site_settle(site);
    assert_null(lobby_find(site->lobby, empty.text));
    lobby_tick(site->lobby, closes_ns + 3600 * NS_PER_SECOND);
    assert_int_equal(lobby_count(site->lobby), 3);
    site_close(site);
}

static Refusal try_opening(Site *site, uint32_t address)
{
    Guest *guest = site_invite(site, address, (SessionOptions){.opens_room = true});
    site_play(site, 2);
    return status_of(guest)->refusal;
}

static void an_address_opens_ten_rooms_at_once_and_then_one_in_ten_seconds(void **state)
{
    (void)state;
    Site *site = site_open(32, NULL);
    for (int i = 0; i < 10; i++) {
        assert_int_equal(try_opening(site, STRANGER), REFUSAL_NONE);
    }
    assert_int_equal(try_opening(site, STRANGER), REFUSAL_TOO_MANY_ROOMS);
    for (int tick = 2 * 11; tick < 10 * TICKS_PER_SECOND - 2; tick++) {
        gateway_tick(site->gateway);
    }
    assert_int_equal(try_opening(site, STRANGER), REFUSAL_TOO_MANY_ROOMS);
    assert_int_equal(try_opening(site, STRANGER), REFUSAL_NONE);
    assert_int_equal(try_opening(site, STRANGER), REFUSAL_TOO_MANY_ROOMS);
    site_close(site);
}

static void an_address_gets_twenty_wrong_codes(void **state)
{
    (void)state;
    Site *site = site_open(2, NULL);
    Code code = open_meadow(site, 0)->code;
    for (int i = 0; i < 19; i++) {
        site_invite(site, STRANGER, (SessionOptions){.room = "guess"});
    }
    Guest *in_time = site_invite(site, STRANGER, (SessionOptions){.room = code.text});
    Guest *last_guess = site_invite(site, STRANGER, (SessionOptions){.room = "guess"});
    Guest *too_late = site_invite(site, STRANGER, (SessionOptions){.room = code.text});
    site_play(site, 2);
    assert_int_equal(status_of(in_time)->state, SESSION_JOINED);
    assert_int_equal(status_of(last_guess)->refusal, REFUSAL_NO_SUCH_ROOM);
    assert_int_equal(status_of(too_late)->refusal, REFUSAL_TOO_MANY_GUESSES);
    site_close(site);
}

// Each tick is said to have taken so long. A beat is 33 ms.
static void a_rooms_lane_follows_what_its_ticks_usually_take(void **state)
{
    (void)state;
    static const struct {
        uint64_t took_ms;
        Lane next;
    } TICKS[] = {{1, LANE_QUICK},    {900, LANE_SLOW},    {20, LANE_SLOW},    {40, LANE_SLOW},
                 {900, LANE_OVER_1}, {900, LANE_OVER_16}, {200, LANE_OVER_4}, {1, LANE_SLOW}};
    Site *site = site_open(2, NULL);
    HostedRoom *hosted = lobby_room(site->lobby, 0);
    site_play(site, 1);
    assert_int_equal(hosted->task.lane, LANE_SLOW);
    for (size_t i = 0; i < COUNT_OF(TICKS); i++) {
        hosted->task.processor_ns = TICKS[i].took_ms * NS_PER_MS;
        site_play(site, 1);
        assert_int_equal(hosted->task.lane, TICKS[i].next);
    }
    site_close(site);
}

// A ping that a field which nobody knows pads to 1,022 bytes. With its length it takes 1 KiB.
static void send_large_ping(Site *site, const Guest *guest)
{
    static const uint8_t PADDING[1016] = {0};
    Bytes packed = {0};
    codec_pack(&CLIENT_MESSAGE(PING, .ping = 7).base, &packed);
    wire_append_field(&packed, 1000, PADDING, sizeof PADDING);
    assert_int_equal(packed.count, 1022);
    gateway_receive(site->gateway, guest->client, packed.items, packed.count);
    ARRAY_FREE(&packed);
}

static void a_room_that_is_stuck_keeps_256_kib_of_each_clients_messages(void **state)
{
    (void)state;
    Site *site = site_open(2, NULL);
    Guest *within = site_invite(site, INADDR_LOOPBACK, (SessionOptions){0});
    Guest *beyond = site_invite(site, INADDR_LOOPBACK, (SessionOptions){0});
    site_play(site, 5);
    for (int round = 0; round < 2; round++) {
        site_begin_beat(site);
        for (int i = 0; i < 256; i++) {
            send_large_ping(site, within);
        }
        for (int i = 0; round == 0 && i < 257; i++) {
            send_large_ping(site, beyond);
        }
        site_settle(site);
        site_play(site, 2);
        assert_int_equal(status_of(within)->state, SESSION_JOINED);
    }
    assert_int_equal(status_of(beyond)->refusal, REFUSAL_STALLED);
    assert_contains(status_of(beyond)->refusal_text, "256 KiB");
    site_close(site);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rooms_that_share_threads_play_as_one_does_alone),
        cmocka_unit_test(guests_come_and_go_while_their_rooms_are_at_work),
        cmocka_unit_test(a_rooms_lane_follows_what_its_ticks_usually_take),
        cmocka_unit_test(an_empty_room_closes_after_five_minutes),
        cmocka_unit_test(an_address_opens_ten_rooms_at_once_and_then_one_in_ten_seconds),
        cmocka_unit_test(an_address_gets_twenty_wrong_codes),
        cmocka_unit_test(a_room_that_is_stuck_keeps_256_kib_of_each_clients_messages),
    };
    cap_memory(1024);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
