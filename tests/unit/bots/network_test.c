// Addresses, and the emulated network between two plain sockets on loopback.
// Labels: threads

#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "client_net/emulator.h"
#include "net/udp.h"
#include "os/clock.h"
#include "unit/testing.h"

enum {
    DATAGRAMS = 2000,
    BURST = 50, // few enough for any receive buffer
};

static void addresses_are_read_as_people_type_them(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"farm.example", "farm.example:7777"},
        {"127.0.0.1:1", "127.0.0.1:1"},
        {"localhost:65535", "localhost:65535"},
        {"http://192.0.2.7:7000/?team=red", "192.0.2.7:7000"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Address address;
        Error error;
        assert_true(address_parse(cases[i][0], &address, &error));
        assert_string_equal(address.text, cases[i][1]);
    }
}

static void a_bad_address_is_told_its_cause(void **state)
{
    (void)state;
    char long_name[300] = {0};
    memset(long_name, 'a', sizeof long_name - 1);
    const char *const cases[][2] = {
        {"", "HOST[:PORT]"},        {":7777", "HOST[:PORT]"},   {"udp://a", "HOST[:PORT]"},
        {"a:", "1 to 65535"},       {"a:0", "1 to 65535"},      {"a:65536", "1 to 65535"},
        {"a:-1", "1 to 65535"},     {"a:77x", "1 to 65535"},    {"[::1]:7777", "no IPv6"},
        {"7777", "127.0.0.1:7777"}, {long_name, "at most 253"}, {"https://a:1/", "HOST[:PORT]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Address address;
        Error error;
        assert_false(address_parse(cases[i][0], &address, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

typedef struct Stamp {
    uint32_t number;
    double sent_s;
} Stamp;

// What came of sending numbered datagrams through an emulator to an echo.
typedef struct Journey {
    uint32_t arrived, returned, overtaken, newest;
    double shortest_s;
} Journey;

static int open_loopback(struct sockaddr_in *bound)
{
    int opened = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    *bound = (struct sockaddr_in){AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {0}};
    socklen_t size = sizeof *bound;
    assert_int_equal(bind(opened, (struct sockaddr *)bound, size), 0);
    assert_int_equal(getsockname(opened, (struct sockaddr *)bound, &size), 0);
    udp_widen_buffer(opened);
    return opened;
}

// Echoes and counts until nothing has come for so long.
static void pump(int near, int far, int quiet_ms, Journey *journey)
{
    struct pollfd sockets[] = {{near, POLLIN, 0}, {far, POLLIN, 0}};
    while (poll(sockets, 2, quiet_ms) > 0) {
        Stamp stamp;
        struct sockaddr_in sender;
        socklen_t size = sizeof sender;
        if (recvfrom(far, &stamp, sizeof stamp, 0, (struct sockaddr *)&sender, &size) > 0) {
            journey->arrived++;
            sendto(far, &stamp, sizeof stamp, 0, (struct sockaddr *)&sender, size);
        }
        if (recv(near, &stamp, sizeof stamp, 0) > 0) {
            journey->returned++;
            journey->overtaken += stamp.number < journey->newest;
            journey->newest = stamp.number;
            journey->shortest_s = fmin(journey->shortest_s, clock_now_seconds() - stamp.sent_s);
        }
    }
}

static Journey travel(Conditions conditions)
{
    struct sockaddr_in unused;
    Address address = {0};
    int near = open_loopback(&unused), far = open_loopback(&address.socket);
    Error error;
    Emulator *emulator = emulator_start(&conditions, &address, &error);
    assert_non_null(emulator);

    Journey journey = {.shortest_s = INFINITY};
    for (uint32_t number = 1; number <= DATAGRAMS; number++) {
        Stamp stamp = {number, clock_now_seconds()};
        sendto(near, &stamp, sizeof stamp, 0, (struct sockaddr *)&address.socket,
               sizeof address.socket);
        if (number % BURST == 0) {
            pump(near, far, 2, &journey);
        }
    }
    pump(near, far, 700, &journey);
    emulator_stop(emulator);
    close(near);
    close(far);
    return journey;
}

static void latency_is_the_round_trip_and_keeps_the_order(void **state)
{
    (void)state;
    Journey journey = travel((Conditions){.latency_s = 0.1});
    assert_int_equal(journey.returned, DATAGRAMS);
    assert_int_equal(journey.overtaken, 0);
    assert_true(journey.shortest_s >= 0.1);
}

static void jitter_reorders(void **state)
{
    (void)state;
    Journey journey = travel((Conditions){.latency_s = 0.2, .jitter_s = 0.15});
    assert_int_equal(journey.returned, DATAGRAMS);
    assert_true(journey.overtaken > DATAGRAMS / 10);
    assert_true(journey.shortest_s >= 0.05);
}

static void each_way_takes_half_the_latency_and_jitter_goes_both_ways(void **state)
{
    (void)state;
    Random random = random_stream(1, 0);
    assert_near(conditions_draw_delay_s(&(Conditions){.latency_s = 0.1}, &random), 0.05, 1e-9);
    double least_s = INFINITY, most_s = 0;
    for (int i = 0; i < DATAGRAMS; i++) {
        double delay_s =
            conditions_draw_delay_s(&(Conditions){.latency_s = 0.2, .jitter_s = 0.15}, &random);
        least_s = fmin(least_s, delay_s);
        most_s = fmax(most_s, delay_s);
    }
    assert_near(least_s, 0.025, 0.001);
    assert_near(most_s, 0.175, 0.001);
}

// The bounds are six standard deviations.
static void loss_strikes_each_way(void **state)
{
    (void)state;
    Journey journey = travel((Conditions){.loss_percent = 25});
    assert_near(journey.arrived, DATAGRAMS * 0.75, 117);
    assert_near(journey.returned, DATAGRAMS * 0.75 * 0.75, 134);
}

static void duplicates_are_made_each_way(void **state)
{
    (void)state;
    Journey journey = travel((Conditions){.duplicate_percent = 100});
    assert_int_equal(journey.arrived, 2 * DATAGRAMS);
    assert_int_equal(journey.returned, 4 * DATAGRAMS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_are_read_as_people_type_them),
        cmocka_unit_test(a_bad_address_is_told_its_cause),
        cmocka_unit_test(latency_is_the_round_trip_and_keeps_the_order),
        cmocka_unit_test(jitter_reorders),
        cmocka_unit_test(each_way_takes_half_the_latency_and_jitter_goes_both_ways),
        cmocka_unit_test(loss_strikes_each_way),
        cmocka_unit_test(duplicates_are_made_each_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
