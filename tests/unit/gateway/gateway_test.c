// The rules that loopback cannot show: other addresses, a link that takes nothing, and the very
// tick on which a client is given up.

#include "gateway/gateway.h"

#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

#include "base/memory.h"
#include "gateway/enet_listener.h"
#include "os/log.h"
#include "unit/memory_cap.h"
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

static const LinkType FAKE_LINK = {"fake", drop_message, queued_bytes, close_fake, NULL, NULL};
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

static void an_onlooker_gives_way_to_a_newcomer_from_the_same_address(void **state)
{
    (void)state;
    Server server = create_server();
    FakeLink fakes[5] = {0};
    for (int i = 0; i < 3; i++) {
        Link link = {&FAKE_LINK, &fakes[i], address_from_ipv4(htonl(0xC0000201 + (i == 0))),
                     .largest_unreliable_bytes = 1200, .has_tls = true};
        WireHello hello = DROVER__V1__HELLO__INIT;
        hello.version = PROTOCOL_VERSION;
        hello.spectator = true;
        hello.onlooker = i != 1;
        Bytes packed = {0};
        codec_pack(&CLIENT_MESSAGE(HELLO, .hello = &hello).base, &packed);
        gateway_receive(server.gateway, gateway_accept(server.gateway, &link), packed.items,
                        packed.count);
        ARRAY_FREE(&packed);
    }
    assert_int_equal(arrive(server.gateway, &fakes[3], "::ffff:192.0.2.1"), REFUSAL_NONE);
    assert_int_equal(fakes[2].closed_for, REFUSAL_ADDRESS_FULL);
    assert_int_equal(arrive(server.gateway, &fakes[4], "::ffff:192.0.2.1"), REFUSAL_ADDRESS_FULL);
    assert_true(fakes[0].closed_for == REFUSAL_NONE && fakes[1].closed_for == REFUSAL_NONE);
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

static void the_silent_get_half_a_second_once_they_are_64_more_than_the_seats(void **state)
{
    (void)state;
    for (uint32_t count = 64 + 64; count <= 64 + 65; count++) {
        Server server = create_server();
        FakeLink fake = {0};
        Link link = {&FAKE_LINK, &fake, address_from_ipv4(htonl(INADDR_LOOPBACK)),
                     .largest_unreliable_bytes = 1200};
        for (uint32_t i = 0; i < count; i++) {
            gateway_accept(server.gateway, &link);
        }
        for (int tick = 0; tick <= TICKS_PER_SECOND / 2; tick++) {
            assert_int_equal(fake.closed_for, REFUSAL_NONE);
            gateway_tick(server.gateway);
        }
        assert_int_equal(fake.closed_for, count > 64 + 64 ? REFUSAL_NO_GREETING : REFUSAL_NONE);
        destroy_server(server);
    }
}

// Opens this many of ENet's handshakes and finishes none. The first is dropped after `patience`.
static void leave_half_open(uint32_t count, int patience)
{
    Server server = create_server();
    uint16_t port = 0;
    Listener *listener = enet_listener_open(address_from_ipv4(htonl(INADDR_LOOPBACK)), &port,
                                            server.gateway, &LOG, &(Error){0});
    assert_non_null(listener);
    int udp = socket(AF_INET, SOCK_DGRAM, 0);
    struct sockaddr_in to = {AF_INET, htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    assert_int_equal(connect(udp, (struct sockaddr *)&to, sizeof to), 0);
    uint8_t answer[1500];
    for (uint32_t i = 0; i < count; i++) {
        // A header and a CONNECT command: an MTU of 1,280, three channels, and an id of its own.
        // Its last 8 bytes are padding, without which the server could not afford a goodbye.
        uint8_t knock[60] = {0x8F, 0xFF, 0, 0, 0x82, 0xFF, 0, 1, [14] = 5, [23] = 3};
        memcpy(knock + 44, &(uint32_t){i + 1}, sizeof i);
        assert_int_equal(send(udp, knock, sizeof knock, 0), sizeof knock);
        do {
            listener->read_ahead(listener);
            listener->flush(listener);
        } while (poll(&(struct pollfd){udp, POLLIN, 0}, 1, 1) == 0);
        while (recv(udp, answer, sizeof answer, MSG_DONTWAIT) > 0) {
        }
    }
    // A goodbye is shorter than the answer to a knock, which may be sent again.
    for (int tick = 0; tick < patience + 2; tick++) {
        for (ssize_t size; (size = recv(udp, answer, sizeof answer, MSG_DONTWAIT)) > 0;) {
            assert_true(size >= 48);
        }
        listener->receive(listener);
    }
    do {
        assert_int_equal(poll(&(struct pollfd){udp, POLLIN, 0}, 1, 30000), 1);
    } while (recv(udp, answer, sizeof answer, 0) >= 48);
    close(udp);
    listener->destroy(listener);
    destroy_server(server);
}

static void half_open_handshakes_get_half_a_second_once_they_take_every_place(void **state)
{
    (void)state;
    leave_half_open(64 + 191, 7 * TICKS_PER_SECOND);
    leave_half_open(64 + 192, TICKS_PER_SECOND / 2);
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
        cmocka_unit_test(an_onlooker_gives_way_to_a_newcomer_from_the_same_address),
        cmocka_unit_test(an_ipv6_network_counts_as_one_address),
        cmocka_unit_test(loopback_is_exempt),
        cmocka_unit_test(the_silent_get_half_a_second_once_they_are_64_more_than_the_seats),
        cmocka_unit_test(half_open_handshakes_get_half_a_second_once_they_take_every_place),
        cmocka_unit_test(a_queue_cannot_grow_without_bound),
    };
    cap_memory(256);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
