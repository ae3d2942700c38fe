// The rules that loopback cannot show: other addresses, and a link that takes nothing.

#include "gateway/gateway.h"

#include <arpa/inet.h>

#include "base/memory.h"
#include "os/log.h"
#include "unit/testing.h"

typedef struct FakeLink {
    GatewayClient *client;
    size_t queued_bytes;
    Refusal closed_for;
} FakeLink;

static void drop_message(void *fake, Channel channel, const void *bytes, size_t size)
{
    (void)fake, (void)channel, (void)bytes, (void)size;
}

static size_t queued_bytes(void *fake)
{
    return ((FakeLink *)fake)->queued_bytes;
}

static void close_fake(void *fake, Refusal reason)
{
    ((FakeLink *)fake)->closed_for = reason;
}

static const LinkType FAKE_LINK = {"fake", drop_message, queued_bytes, close_fake, NULL};
static const Log LOG = {.program = "test"};

typedef struct Server {
    Players *players;
    Gateway *gateway;
} Server;

static Server create_server(void)
{
    assert_true(sodium_init() >= 0);
    Players *players =
        players_create(&(PlayersOptions){.replication = replication_default_options()});
    return (Server){players, gateway_create(&(GatewayRules){.max_players = 64,
                                                            .max_per_address = 2,
                                                            .handshake_ticks = UINT32_MAX},
                                            players, &LOG)};
}

static void destroy_server(Server server)
{
    gateway_close_all(server.gateway);
    gateway_destroy(server.gateway);
    players_destroy(server.players);
}

static Refusal arrive(Gateway *gateway, FakeLink *fake, const char *ipv6)
{
    Link link = {.type = &FAKE_LINK, .state = fake, .largest_unreliable_bytes = 1200};
    assert_int_equal(inet_pton(AF_INET6, ipv6, &link.address.ip), 1);
    fake->client = gateway_accept(gateway, &link);
    gateway_tick(gateway);
    return fake->closed_for;
}

static void one_address_gets_only_its_share_until_one_of_them_leaves(void **state)
{
    (void)state;
    Server server = create_server();
    Gateway *gateway = server.gateway;
    FakeLink fakes[6] = {0};
    assert_int_equal(arrive(gateway, &fakes[0], "::ffff:192.0.2.1"), REFUSAL_NONE);
    assert_int_equal(arrive(gateway, &fakes[1], "::ffff:192.0.2.1"), REFUSAL_NONE);
    assert_int_equal(arrive(gateway, &fakes[2], "::ffff:192.0.2.1"), REFUSAL_ADDRESS_FULL);
    assert_int_equal(arrive(gateway, &fakes[3], "::ffff:192.0.2.9"), REFUSAL_NONE);
    gateway_disconnect(gateway, fakes[0].client, true);
    assert_int_equal(arrive(gateway, &fakes[4], "::ffff:192.0.2.1"), REFUSAL_NONE);
    assert_int_equal(arrive(gateway, &fakes[5], "::ffff:192.0.2.1"), REFUSAL_ADDRESS_FULL);
    destroy_server(server);
}

static void an_ipv6_network_counts_as_one_address(void **state)
{
    (void)state;
    Server server = create_server();
    Gateway *gateway = server.gateway;
    FakeLink fakes[4] = {0};
    assert_int_equal(arrive(gateway, &fakes[0], "2001:db8::1"), REFUSAL_NONE);
    assert_int_equal(arrive(gateway, &fakes[1], "2001:db8::2"), REFUSAL_NONE);
    assert_int_equal(arrive(gateway, &fakes[2], "2001:db8::3"), REFUSAL_ADDRESS_FULL);
    assert_int_equal(arrive(gateway, &fakes[3], "2001:db8:0:1::3"), REFUSAL_NONE);
    destroy_server(server);
}

static void loopback_is_exempt(void **state)
{
    (void)state;
    Server server = create_server();
    Gateway *gateway = server.gateway;
    FakeLink fakes[8] = {0};
    for (size_t i = 0; i < COUNT_OF(fakes); i++) {
        assert_int_equal(arrive(gateway, &fakes[i], i % 2 ? "::1" : "::ffff:127.0.0.1"),
                         REFUSAL_NONE);
    }
    destroy_server(server);
}

static void a_queue_cannot_grow_without_bound(void **state)
{
    (void)state;
    Server server = create_server();
    Gateway *gateway = server.gateway;
    FakeLink slow = {.queued_bytes = 1 << 20};
    FakeLink stalled = {.queued_bytes = 9 << 20};
    assert_int_equal(arrive(gateway, &slow, "::1"), REFUSAL_NONE);
    assert_int_equal(arrive(gateway, &stalled, "::1"), REFUSAL_STALLED);
    for (int tick = 0; tick < 30 * TICKS_PER_SECOND; tick++) {
        gateway_tick(gateway);
    }
    assert_int_equal(slow.closed_for, REFUSAL_STALLED);
    destroy_server(server);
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
