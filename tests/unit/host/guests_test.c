// The rules that loopback cannot show: other addresses, and a link that takes nothing.

#include "host/guests/guests.h"

#include <arpa/inet.h>

#include "common/memory.h"
#include "unit/testing.h"

typedef struct FakePeer {
    Guest *guest;
    size_t queued_bytes;
    Refusal closed_for;
} FakePeer;

static void drop_message(void *peer, Channel channel, const void *bytes, size_t size)
{
    (void)peer, (void)channel, (void)bytes, (void)size;
}

static size_t queued_bytes(void *peer)
{
    return ((FakePeer *)peer)->queued_bytes;
}

static void close_peer(void *peer, Refusal reason)
{
    ((FakePeer *)peer)->closed_for = reason;
}

static const LinkType FAKE_LINK = {"fake", drop_message, queued_bytes, close_peer, NULL};
static const Log LOG = {.program = "test"};

static Guests *create_guests(void)
{
    assert_true(sodium_init() >= 0);
    return guests_create(&(GuestRules){.max_players = 64, .max_per_address = 2}, NULL, &LOG);
}

static void destroy_guests(Guests *guests)
{
    guests_dismiss_all(guests);
    guests_destroy(guests);
}

static Refusal arrive(Guests *guests, FakePeer *peer, const char *ipv6)
{
    Link link = {.type = &FAKE_LINK, .peer = peer, .largest_unreliable_bytes = 1200};
    assert_int_equal(inet_pton(AF_INET6, ipv6, &link.address.ip), 1);
    peer->guest = guests_arrive(guests, &link);
    guests_send(guests, &(View){0});
    return peer->closed_for;
}

static void one_address_gets_only_its_share_until_one_of_them_leaves(void **state)
{
    (void)state;
    Guests *guests = create_guests();
    FakePeer peers[6] = {0};
    assert_int_equal(arrive(guests, &peers[0], "::ffff:192.0.2.1"), REFUSAL_NONE);
    assert_int_equal(arrive(guests, &peers[1], "::ffff:192.0.2.1"), REFUSAL_NONE);
    assert_int_equal(arrive(guests, &peers[2], "::ffff:192.0.2.1"), REFUSAL_ADDRESS_FULL);
    assert_int_equal(arrive(guests, &peers[3], "::ffff:192.0.2.9"), REFUSAL_NONE);
    guests_lose(guests, peers[0].guest, true);
    assert_int_equal(arrive(guests, &peers[4], "::ffff:192.0.2.1"), REFUSAL_NONE);
    assert_int_equal(arrive(guests, &peers[5], "::ffff:192.0.2.1"), REFUSAL_ADDRESS_FULL);
    destroy_guests(guests);
}

static void an_ipv6_network_counts_as_one_address(void **state)
{
    (void)state;
    Guests *guests = create_guests();
    FakePeer peers[4] = {0};
    assert_int_equal(arrive(guests, &peers[0], "2001:db8::1"), REFUSAL_NONE);
    assert_int_equal(arrive(guests, &peers[1], "2001:db8::2"), REFUSAL_NONE);
    assert_int_equal(arrive(guests, &peers[2], "2001:db8::3"), REFUSAL_ADDRESS_FULL);
    assert_int_equal(arrive(guests, &peers[3], "2001:db8:0:1::3"), REFUSAL_NONE);
    destroy_guests(guests);
}

static void loopback_is_exempt(void **state)
{
    (void)state;
    Guests *guests = create_guests();
    FakePeer peers[8] = {0};
    for (size_t i = 0; i < COUNT_OF(peers); i++) {
        assert_int_equal(arrive(guests, &peers[i], i % 2 ? "::1" : "::ffff:127.0.0.1"),
                         REFUSAL_NONE);
    }
    destroy_guests(guests);
}

static void a_queue_cannot_grow_without_bound(void **state)
{
    (void)state;
    Guests *guests = create_guests();
    FakePeer slow = {.queued_bytes = 1 << 20};
    FakePeer stalled = {.queued_bytes = 9 << 20};
    assert_int_equal(arrive(guests, &slow, "::1"), REFUSAL_NONE);
    assert_int_equal(arrive(guests, &stalled, "::1"), REFUSAL_STALLED);
    for (int tick = 0; tick < 30 * TICKS_PER_SECOND; tick++) {
        guests_send(guests, &(View){0});
    }
    assert_int_equal(slow.closed_for, REFUSAL_STALLED);
    destroy_guests(guests);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_address_gets_only_its_share_until_one_of_them_leaves),
        cmocka_unit_test(an_ipv6_network_counts_as_one_address),
        cmocka_unit_test(loopback_is_exempt),
        cmocka_unit_test(a_queue_cannot_grow_without_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
