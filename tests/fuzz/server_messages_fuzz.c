// What a server says to a client, which samples its replica and predicts its herder every tick.

#include "base/text.h"
#include "fuzz/fuzz.h"
#include "fuzz/onlooker.h"
#include "fuzz/parts.h"
#include "fuzz/plain_twin.h"
#include "proto/codec.h"

static void check_reply(void *context, Channel channel, const uint8_t *data, size_t size)
{
    (void)context, (void)channel;
    Arena arena = {0};
    const WireClientMessage *message =
        codec_unpack(&drover__v1__client_message__descriptor, data, size, &arena);
    assert(message && size <= LIMIT_CLIENT_MESSAGE_BYTES);
    arena_free(&arena);
}

static void check_plain_frame(const uint8_t *data, size_t size)
{
    PlainFrame plain;
    if (plain_frame_unpack(data, size, &plain)) {
        assert(plain_twin_agrees(&plain, data, size));
    }
}

static void draw(Session *session, double now_s)
{
    session_update(session, now_s);
    onlooker_look(session, session_drawn_tick(session, now_s));
    if (session_herder(session)) {
        Sample herder = session_predicted_herder(session, now_s + 0.01);
        assert(isfinite(herder.position.x + herder.position.y + herder.heading));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Session *session = session_create(&(SessionOptions){.send = check_reply}, 0);
    session_steer(session, (Steer){-STEER_FULL, 20});
    const SessionStatus *status = session_status(session);
    double now_s = 0;
    Part part;
    for (Parts rest = {data, data + size}; parts_next(&rest, &part);) {
        if (part.kind == PART_TICK) {
            now_s += TICK_SECONDS;
            draw(session, now_s);
        } else {
            check_plain_frame(part.bytes, part.size);
            session_receive(session, part.bytes, part.size, now_s);
        }
    }
    draw(session, now_s + 1);
    const char *reason = status->refusal_text;
    assert(status->state != SESSION_ENDED || (reason[0] && text_is_utf8(reason, strlen(reason))));
    session_destroy(session);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    return parts_mutate(data, size, most, seed);
}
