// Links that share one socket, and a server that restarts under them, on loopback.

#include "unit/testing.h"

#include <poll.h>

#include "net/enet_server.h"
#include "net/hub.h"
#include "os/clock.h"

// What one end has seen.
typedef struct Counts {
    int opened, received, closed;
    const LinkType *type; // of the server's last link
    void *state;
    size_t bytes; // that a client's link was given
} Counts;

typedef struct Pair {
    Log log;
    Listener *server;
    struct sockaddr_in address;
    Counts served;
    Hub *hub;
} Pair;

static void *server_opened(void *counts, const LinkType *type, void *state, uint32_t address,
                           size_t unreliable_bytes)
{
    (void)address, (void)unreliable_bytes;
    ((Counts *)counts)->type = type;
    ((Counts *)counts)->state = state;
    ((Counts *)counts)->opened++;
    return counts;
}

static bool server_received(void *counts, const uint8_t *data, size_t size)
{
    (void)data, (void)size;
    ((Counts *)counts)->received++;
    return false;
}

static void attend(void *counts, void *owner)
{
    (void)counts, (void)owner;
}

static void flush(void *owner)
{
    (void)owner;
}

static void server_closed(void *counts, void *owner, bool said_goodbye)
{
    (void)owner, (void)said_goodbye;
    ((Counts *)counts)->closed++;
}

static bool inspect(void *owner, uint32_t commands, Refusal broken)
{
    (void)owner, (void)commands, (void)broken;
    return true;
}

static void link_opened(void *counts, double now_s)
{
    (void)now_s;
    ((Counts *)counts)->opened++;
}

static void link_received(void *counts, const uint8_t *data, size_t size, double now_s)
{
    (void)data, (void)now_s;
    ((Counts *)counts)->received++;
    ((Counts *)counts)->bytes += size;
}

static void link_closed(void *counts, uint32_t code)
{
    (void)code;
    ((Counts *)counts)->closed++;
}

static void prefetch(void *const *owners, uint32_t count)
{
    (void)owners, (void)count;
}

static void start_server(Pair *pair)
{
    pair->served = (Counts){0};
    EnetServerOptions options = {.max_links = 8,
                                 .max_per_address = 8,
                                 .crowded_patience_ticks = 1000,
                                 .context = &pair->served,
                                 .opened = server_opened,
                                 .attend = attend,
                                 .flush = flush,
                                 .closed = server_closed,
                                 .received = server_received,
                                 .inspect = inspect};
    uint16_t port = ntohs(pair->address.sin_port);
    pair->server =
        enet_server_open(&options, pair->address.sin_addr.s_addr, &port, &pair->log, &(Error){0});
    assert_non_null(pair->server);
    pair->address.sin_port = htons(port);
}

static void run_until(Pair *pair, const int *count)
{
    for (double deadline_s = clock_now_seconds() + 30; *count == 0; poll(NULL, 0, 1)) {
        assert_true(clock_now_seconds() < deadline_s);
        pair->hub->type->flush(pair->hub);
        pair->server->receive(pair->server);
        pair->server->flush(pair->server);
        pair->hub->type->receive(pair->hub, clock_now_seconds());
    }
}

static void open_link(Pair *pair, Link *link, Counts *counts)
{
    *link = (Link){.opened = link_opened,
                   .received = link_received,
                   .closed = link_closed,
                   .prefetch = prefetch,
                   .owner = counts};
    assert_true(pair->hub->type->open(pair->hub, link, "server", &pair->address));
    run_until(pair, &counts->opened);
}

static void a_link_from_before_a_restart_cannot_end_the_one_that_has_its_number(void **state)
{
    (void)state;
    Error error;
    Pair pair = {.address = {.sin_family = AF_INET}, .hub = hub_create_enet(4, &error)};
    pair.address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    const HubType *type = pair.hub->type;
    Link old, fresh, other;
    Counts of_old = {0}, of_fresh = {0}, of_other = {0};
    start_server(&pair);
    open_link(&pair, &old, &of_old);
    run_until(&pair, &pair.served.opened);
    pair.server->destroy(pair.server);

    start_server(&pair);
    open_link(&pair, &fresh, &of_fresh);
    assert_int_equal(of_old.closed, 1);
    assert_null(old.handle);

    open_link(&pair, &other, &of_other);
    type->send(pair.hub, &fresh, CHANNEL_RELIABLE, (const uint8_t *)"hello", 5);
    run_until(&pair, &pair.served.received);
    assert_int_equal(pair.served.closed + of_fresh.closed + of_other.closed, 0);
    type->close(pair.hub, &fresh, false);
    type->close(pair.hub, &other, false);
    type->destroy(pair.hub);
    pair.server->destroy(pair.server);
}

static void send_to_client(Pair *pair, Channel channel, size_t size)
{
    pair->served.type->send(pair->served.state, channel, "0123456789", size);
    pair->server->flush(pair->server);
    pair->server->receive(pair->server);
}

static void frames_before_the_servers_first_word_are_dropped(void **state)
{
    (void)state;
    Error error;
    Pair pair = {.address = {.sin_family = AF_INET}, .hub = hub_create_enet(1, &error)};
    pair.address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    Link link;
    Counts seen = {0};
    start_server(&pair);
    open_link(&pair, &link, &seen);
    run_until(&pair, &pair.served.opened);

    send_to_client(&pair, CHANNEL_FRAMES, 1);
    send_to_client(&pair, CHANNEL_RELIABLE, 2);
    run_until(&pair, &seen.received);
    assert_int_equal(seen.bytes, 2);
    seen.received = 0;
    send_to_client(&pair, CHANNEL_FRAMES, 4);
    run_until(&pair, &seen.received);
    assert_int_equal(seen.bytes, 2 + 4);

    pair.hub->type->close(pair.hub, &link, false);
    pair.hub->type->destroy(pair.hub);
    pair.server->destroy(pair.server);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_link_from_before_a_restart_cannot_end_the_one_that_has_its_number),
        cmocka_unit_test(frames_before_the_servers_first_word_are_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
