// A client on a hub that the test works by hand.

#include "client_net/client.h"

#include "proto/codec.h"
#include "secure/key_file.h"
#include "secure/proofs.h"
#include "unit/testing.h"

typedef struct HandHub {
    Hub hub; // first, so that each can be cast to the other
    Link *link;
    uint32_t openings_left, sent;
    uint8_t last_sent[LIMIT_CLIENT_MESSAGE_BYTES];
    size_t last_size;
} HandHub;

static bool open_link(Hub *hub, Link *link, const char *name, const struct sockaddr_in *address)
{
    (void)name;
    (void)address;
    HandHub *hand = (HandHub *)hub;
    if (hand->openings_left == 0) {
        return false;
    }
    hand->openings_left--;
    hand->link = link;
    link->handle = hand;
    return true;
}

static void count_sent(Hub *hub, Link *link, Channel channel, const uint8_t *data, size_t size)
{
    (void)link, (void)channel;
    HandHub *hand = (HandHub *)hub;
    hand->sent++;
    memcpy(hand->last_sent, data, hand->last_size = size);
}

static void close_link(Hub *hub, Link *link, bool says_goodbye)
{
    (void)hub, (void)says_goodbye;
    link->handle = NULL;
}

static const HubType BY_HAND = {.open = open_link, .send = count_sent, .close = close_link};

static Client *connect_as(HandHub *hand, const char *name, Error *error)
{
    hand->hub.type = &BY_HAND;
    ClientOptions options = {.hub = &hand->hub, .session.name = name};
    assert_true(address_parse(ADDRESS_DEFAULT, &options.address, error));
    return client_create(&options, 0, error);
}

static void close_from_afar(HandHub *hand, uint32_t code)
{
    hand->link->handle = NULL;
    hand->link->closed(hand->link->owner, code);
}

static void name_that_cannot_be_sent_ends_the_client_without_a_wait(void **state)
{
    (void)state;
    HandHub hand = {.openings_left = 1};
    Error error;
    Client *client = connect_as(&hand, "\xFF", &error);
    hand.link->opened(hand.link->owner, 0);
    assert_non_null(client_ending(client));
    assert_string_equal(client_ending(client)->reason, "bad_name");
    assert_int_equal(hand.sent, 0);
    client_destroy(client);
}

static void code_on_a_closed_link_stands_in_for_a_lost_goodbye(void **state)
{
    (void)state;
    const uint32_t codes[] = {REFUSAL_BANNED, 999};
    const char *const reasons[] = {"banned", "other"};
    for (int i = 0; i < 2; i++) {
        HandHub hand = {.openings_left = 9};
        Error error;
        Client *client = connect_as(&hand, NULL, &error);
        close_from_afar(&hand, codes[i]);
        assert_string_equal(client_ending(client)->reason, reasons[i]);
        client_destroy(client);
    }
}

static void handshake_that_is_dropped_is_tried_twice_more(void **state)
{
    (void)state;
    HandHub hand = {.openings_left = 9};
    Error error;
    Client *client = connect_as(&hand, NULL, &error);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(client_state(client), CLIENT_CONNECTING);
        close_from_afar(&hand, REFUSAL_NONE);
    }
    assert_string_equal(client_ending(client)->reason, "closed");
    client_destroy(client);
}

static void full_hub_is_named_as_the_cause(void **state)
{
    (void)state;
    HandHub hand = {.openings_left = 1};
    Error error;
    Client *client = connect_as(&hand, NULL, &error);
    assert_null(connect_as(&hand, NULL, &error));
    assert_contains(error.message, "no room for another connection");
    client_reconnect(client, 0);
    assert_string_equal(client_ending(client)->reason, "no_socket");
    client_destroy(client);
}

// Then the client has sealed its hello, and waits for the welcome.
static void answer_handshake(HandHub *hand)
{
    hand->link->opened(hand->link->owner, 0);
    KeyPair key = key_pair_random();
    Noise noise = noise_begin_drover(false, &key, (uint8_t[NOISE_KEY_BYTES]){9});
    const uint8_t *first = hand->last_sent + hand->last_size - NOISE_KEY_BYTES;
    uint8_t second[LIMIT_CLIENT_MESSAGE_BYTES];
    assert_int_equal(noise_read(&noise, first, NOISE_KEY_BYTES, second), NOISE_OK);
    ProtobufCBinaryData answer = {noise_overhead(&noise), second};
    assert_int_equal(noise_write(&noise, (const uint8_t *)"", 0, second), NOISE_OK);
    Bytes packed = {0};
    codec_pack(&SERVER_MESSAGE(HANDSHAKE, .handshake = answer).base, &packed);
    hand->link->received(hand->link->owner, packed.items, packed.count, 0);
    ARRAY_FREE(&packed);
    assert_int_equal(hand->sent, 3);
}

// The server may have let the player in, and be the only one that can hear.
static void client_says_that_it_leaves_when_closed_and_not_when_it_gives_up(void **state)
{
    (void)state;
    for (int gives_up = 0; gives_up < 2; gives_up++) {
        HandHub hand = {.openings_left = 1};
        Client *client = connect_as(&hand, NULL, &(Error){0});
        answer_handshake(&hand);
        client_check_silence(client, gives_up ? CLIENT_PATIENCE_S : 0, CLIENT_PATIENCE_S);
        client_destroy(client);
        assert_int_equal(hand.sent, gives_up ? 3 : 4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(name_that_cannot_be_sent_ends_the_client_without_a_wait),
        cmocka_unit_test(code_on_a_closed_link_stands_in_for_a_lost_goodbye),
        cmocka_unit_test(handshake_that_is_dropped_is_tried_twice_more),
        cmocka_unit_test(client_says_that_it_leaves_when_closed_and_not_when_it_gives_up),
        cmocka_unit_test(full_hub_is_named_as_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
