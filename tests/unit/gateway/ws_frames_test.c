// WebSocket's frames, against the examples of RFC 6455, section 5.7, and however they are cut up.

#include "gateway/web/ws_frames.h"

#include "base/memory.h"
#include "base/random.h"
#include "unit/testing.h"

#define BYTES(text) (const uint8_t *)(text), sizeof(text) - 1

// Each message and control frame as its opcode, its bytes and a bar; then "!" if it is broken.
static Bytes transcribe(const uint8_t *stream, size_t size, Random *cuts)
{
    Bytes copy = {0}, message = {0}, said = {0};
    bytes_append(&copy, stream, size);
    WsReader reader = {0};
    for (size_t done = 0, cut; done < size; done += cut) {
        cut = cuts ? 1 + random_below(cuts, random_below(cuts, 2) ? 3 : 300) : size;
        cut = cut < size - done ? cut : size - done;
        uint8_t *at = copy.items + done;
        for (WsPiece piece; ws_read(&reader, &at, copy.items + done + cut, &piece);) {
            if (piece.opcode == WS_BINARY) {
                bytes_append(&message, piece.data, piece.size);
                piece.data = message.items;
                piece.size = message.count;
            }
            if (piece.opcode != WS_BINARY || piece.ends_message) {
                ARRAY_PUSH(&said, (uint8_t) "0123456789ABCDEF"[piece.opcode]);
                bytes_append(&said, piece.data, piece.size);
                ARRAY_PUSH(&said, '|');
            }
            message.count = piece.ends_message ? 0 : message.count;
        }
    }
    bytes_append(&said, "!", reader.is_broken);
    ARRAY_FREE(&copy);
    ARRAY_FREE(&message);
    return said;
}

static void assert_reads(const uint8_t *stream, size_t size, const uint8_t *expected,
                         size_t expected_size)
{
    Random cuts = random_stream(size, 0);
    for (int trial = 0; trial < 20; trial++) {
        Bytes said = transcribe(stream, size, trial > 0 ? &cuts : NULL);
        assert_int_equal(said.count, expected_size);
        assert_memory_equal(said.items, expected, expected_size);
        ARRAY_FREE(&said);
    }
}

static void the_examples_of_the_standard_are_read(void **state)
{
    (void)state;
    assert_reads(BYTES("\x81\x05Hello"), BYTES("2Hello|"));
    assert_reads(BYTES("\x81\x85\x37\xfa\x21\x3d\x7f\x9f\x4d\x51\x58"), BYTES("2Hello|"));
    assert_reads(BYTES("\x01\x03Hel\x80\x02lo"), BYTES("2Hello|"));
    assert_reads(BYTES("\x89\x05Hello\x8a\x85\x37\xfa\x21\x3d\x7f\x9f\x4d\x51\x58"),
                 BYTES("9Hello|AHello|"));
}

static void a_control_frame_may_come_inside_a_message_and_any_frame_may_be_empty(void **state)
{
    (void)state;
    assert_reads(BYTES("\x02\x01x\x89\x00\x00\x00\x88\x02hi\x80\x01y\x82\x80mask"),
                 BYTES("9|8hi|2xy|2|"));
}

static void nothing_is_read_past_a_frame_that_breaks_the_rules(void **state)
{
    (void)state;
    assert_reads(BYTES("\x80\x01x\x82\x01y"), BYTES("!"));           // it continues nothing
    assert_reads(BYTES("\x02\x01x\x82\x01y"), BYTES("!"));           // it begins inside another
    assert_reads(BYTES("\x82\x01x\xc2\x00\x82\x00"), BYTES("2x|!")); // a reserved bit
    assert_reads(BYTES("\x83\x00"), BYTES("!"));                     // a reserved opcode
    assert_reads(BYTES("\x09\x00"), BYTES("!"));                     // a ping in parts
    assert_reads(BYTES("\x89\x7e\x00\x7e"), BYTES("!"));             // one of 126 bytes
}

static void a_size_is_written_in_its_shortest_form_and_read_back(void **state)
{
    (void)state;
    static const struct {
        size_t size;
        const uint8_t *header;
        size_t header_size;
    } CASES[] = {{125, BYTES("\x82\x7d")},
                 {126, BYTES("\x82\x7e\x00\x7e")},
                 {256, BYTES("\x82\x7e\x01\x00")},
                 {65535, BYTES("\x82\x7e\xff\xff")},
                 {65536, BYTES("\x82\x7f\0\0\0\0\0\x01\0\0")}};
    Random random = random_stream(1, 0);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Bytes said = {0}, stream = {0};
        ARRAY_PUSH(&said, '2');
        while (said.count <= CASES[i].size) {
            ARRAY_PUSH(&said, (uint8_t)random_next(&random));
        }
        ARRAY_PUSH(&said, '|');
        ws_write(&stream, WS_BINARY, said.items + 1, CASES[i].size);
        assert_int_equal(stream.count, CASES[i].header_size + CASES[i].size);
        assert_memory_equal(stream.items, CASES[i].header, CASES[i].header_size);
        assert_reads(stream.items, stream.count, said.items, said.count);
        ARRAY_FREE(&said);
        ARRAY_FREE(&stream);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_examples_of_the_standard_are_read),
        cmocka_unit_test(a_control_frame_may_come_inside_a_message_and_any_frame_may_be_empty),
        cmocka_unit_test(nothing_is_read_past_a_frame_that_breaks_the_rules),
        cmocka_unit_test(a_size_is_written_in_its_shortest_form_and_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
