// Datagrams through ENet's socket functions, with and without a batch, on loopback.

#include "unit/testing.h"

#include <enet/enet.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "net/enet_batch.h"
#include "net/enet_pool.h"

typedef struct Port {
    ENetSocket socket;
    ENetAddress address;
} Port;

static Port open_port(void)
{
    Port port = {enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM), {htonl(INADDR_LOOPBACK), 0}};
    assert_int_equal(enet_socket_bind(port.socket, &port.address), 0);
    assert_int_equal(enet_socket_get_address(port.socket, &port.address), 0);
    return port;
}

// Its bytes are all its mark, and it is handed over in two pieces.
static void send_marked(Port from, ENetAddress to, size_t size, uint8_t mark)
{
    uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU];
    memset(bytes, mark, size);
    ENetBuffer halves[] = {{bytes, size / 2}, {bytes, size - size / 2}};
    assert_int_equal(enet_socket_send(from.socket, &to, halves, 2), size);
}

static void expect_marked(Port at, Port from, size_t size, uint8_t mark)
{
    uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU], expected[ENET_PROTOCOL_MAXIMUM_MTU];
    ENetAddress sender = {0};
    int received = 0;
    for (int waited_ms = 0; received == 0 && waited_ms < 10000; waited_ms++) {
        received = enet_socket_receive(at.socket, &sender, &(ENetBuffer){bytes, sizeof bytes}, 1);
        usleep(received == 0 ? 1000 : 0);
    }
    assert_int_equal(received, size);
    assert_int_equal(sender.port, from.address.port);
    assert_memory_equal(bytes, memset(expected, mark, size), size);
}

static void exchange_at_random(EnetBatch *batch)
{
    Port ports[] = {open_port(), open_port(), open_port()};
    Random random = random_stream(1, 0);
    for (int round = 0; round < 20; round++) {
        struct {
            uint32_t from, to, size;
        } sent[100], next = {0, 1, 20};
        for (size_t i = 0; i < COUNT_OF(sent); i++) {
            // Mostly like the last, so that trains form.
            const uint32_t sizes[] = {1, 19, 20, 21, 288, 289, 1400};
            next.size = random_below(&random, 4) ? next.size : sizes[random_below(&random, 7)];
            next.to = random_below(&random, 12) ? next.to : random_below(&random, 3);
            next.from = random_below(&random, 70) ? next.from : random_below(&random, 3);
            sent[i] = next;
            send_marked(ports[next.from], ports[next.to].address, next.size, (uint8_t)i);
        }
        if (batch) {
            enet_batch_send(batch);
        }
        for (size_t i = 0; i < COUNT_OF(sent); i++) {
            expect_marked(ports[sent[i].to], ports[sent[i].from], sent[i].size, (uint8_t)i);
        }
    }
    for (size_t i = 0; i < COUNT_OF(ports); i++) {
        enet_socket_destroy(ports[i].socket);
    }
}

static void datagrams_arrive_whole_and_in_order_however_they_are_sent(void **state)
{
    (void)state;
    exchange_at_random(NULL);
    for (int forms_trains = 0; forms_trains < 2; forms_trains++) {
        EnetBatch *batch = enet_batch_create(forms_trains);
        enet_batch_use(batch);
        exchange_at_random(batch);
        assert_false(enet_batch_has_unread(batch));
        enet_batch_destroy(batch);
    }
}

static void a_datagram_that_cannot_be_sent_or_read_holds_up_no_other(void **state)
{
    (void)state;
    Port from = open_port(), to = open_port();
    uint8_t too_long[ENET_PROTOCOL_MAXIMUM_MTU + 1] = {0};
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(to.address.port), .sin_addr = {to.address.host}};
    for (size_t size = 0; size <= sizeof too_long; size += sizeof too_long) {
        assert_int_equal(
            sendto(from.socket, too_long, size, 0, (struct sockaddr *)&address, sizeof address),
            size);
    }

    EnetBatch *batch = enet_batch_create(true);
    enet_batch_use(batch);
    send_marked(from, to.address, 10, 1);
    send_marked(from, (ENetAddress){to.address.host, 0}, 10, 2); // the system refuses port 0
    send_marked(from, (ENetAddress){to.address.host, 0}, 10, 3);
    send_marked(from, to.address, 10, 4);
    enet_batch_send(batch);
    expect_marked(to, from, 10, 1);
    expect_marked(to, from, 10, 4);
    enet_batch_destroy(batch);
    enet_socket_destroy(from.socket);
    enet_socket_destroy(to.socket);
}

static void packets_from_the_pool_never_overlap_and_may_outlive_it(void **state)
{
    (void)state;
    enet_pool_install();
    EnetPool *blocks = enet_pool_create();
    enet_pool_use(blocks);
    ENetPacket *packets[50] = {0};
    Random random = random_stream(2, 0);
    uint8_t expected[2000];
    for (int i = 0; i < 5000; i++) {
        uint32_t at = random_below(&random, COUNT_OF(packets));
        memset(expected, (int)at, sizeof expected);
        if (packets[at]) {
            assert_memory_equal(packets[at]->data, expected, packets[at]->dataLength);
            enet_packet_destroy(packets[at]);
        }
        packets[at] = enet_packet_create(expected, 1 + random_below(&random, sizeof expected), 0);
    }
    enet_pool_destroy(blocks);
    for (size_t i = 0; i < COUNT_OF(packets); i++) {
        enet_packet_destroy(packets[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(datagrams_arrive_whole_and_in_order_however_they_are_sent),
        cmocka_unit_test(a_datagram_that_cannot_be_sent_or_read_holds_up_no_other),
        cmocka_unit_test(packets_from_the_pool_never_overlap_and_may_outlive_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
