#include "replication/in_flight.h"

#include <assert.h>

enum {
    // Stream bytes that may be on their way or waiting to go before the client counts as stalled.
    BACKLOG_AT_MOST_BYTES = 4 << 20
};

InFlight in_flight_create(Tick now)
{
    InFlight in_flight = {.heard = now, .stream_moved = now};
    ARRAY_RESERVE(&in_flight.said, 1);
    ARRAY_RESERVE(&in_flight.moved, 1);
    return in_flight;
}

void in_flight_free(InFlight *in_flight)
{
    ARRAY_FREE(&in_flight->frames);
    ARRAY_FREE(&in_flight->said);
    ARRAY_FREE(&in_flight->moved);
    ARRAY_FREE(&in_flight->parcel_names);
}

bool in_flight_acknowledge(InFlight *in_flight, const WireInput *input, Tick now)
{
    if (input->acknowledged > in_flight->sequence || input->stream_bytes > in_flight->stream_sent) {
        return false;
    }
    in_flight->heard = now;
    if (input->stream_bytes > in_flight->stream_reported) {
        in_flight->stream_reported = input->stream_bytes;
    }
    if (input->acknowledged >= in_flight->acknowledged) {
        in_flight->acknowledged = input->acknowledged;
        in_flight->missed = input->missed;
    }
    return true;
}

static void confirm(Knowledge *knowledge, Said said, uint64_t sequence, Tick sent_at)
{
    if (said.what == SAID_NAME) {
        names_set(&knowledge->names, said.subject, NAME_CONFIRMED);
    } else if (said.what == SAID_APPEARANCE) {
        PalettePlace *place = &knowledge->palette.items[said.subject];
        place->confirmed |= sequence >= place->filled;
    } else if (said.what & (OWED_SPAWN | OWED_DESPAWN | OWED_PROPERTIES | OWED_PARCEL)) {
        knowledge_confirm(knowledge, said.subject, said.what, sent_at);
    }
}

static bool has_arrived(const InFlight *in_flight, uint64_t sequence)
{
    uint64_t behind = in_flight->acknowledged - sequence;
    return behind == 0 || (behind <= WIRE_MISSED_BITS && !(in_flight->missed >> (behind - 1) & 1));
}

static void resolve_stream(InFlight *in_flight, Knowledge *knowledge, Budget *budget, Tick now)
{
    if (in_flight->stream_reported > in_flight->stream_received ||
        in_flight->stream_reported == in_flight->stream_sent) {
        in_flight->stream_moved = now;
    }
    budget->delivered_bytes += in_flight->stream_reported - in_flight->stream_received;
    in_flight->stream_received = in_flight->stream_reported;

    uint32_t done = 0;
    for (; done < in_flight->parcel_names.count &&
           in_flight->parcel_names.items[done].parcel <= in_flight->stream_received;
         done++) {
        names_set(&knowledge->names, in_flight->parcel_names.items[done].symbol, NAME_CONFIRMED);
    }
    ARRAY_SHIFT(&in_flight->parcel_names, done);
}

uint32_t in_flight_resolve(InFlight *in_flight, Knowledge *knowledge, Budget *budget, Tick now)
{
    assert(in_flight->acknowledged <= in_flight->sequence);
    uint64_t sequence = in_flight->sequence - in_flight->frames.count + 1;
    const Said *said = in_flight->said.items;
    const Handle *moved = in_flight->moved.items;
    uint32_t done = 0, lost = 0;
    for (; sequence <= in_flight->acknowledged; sequence++) {
        SentFrame frame = in_flight->frames.items[done++];
        // Lost bytes count too, or a lossy link would look like a narrow one.
        budget->delivered_bytes += frame.bytes;
        bool arrived = has_arrived(in_flight, sequence);
        lost += !arrived;
        for (uint32_t i = 0; i < frame.said_count; i++) {
            if (arrived) {
                confirm(knowledge, said[i], sequence, frame.sent_at);
            } else if (said_is_about_actor(said[i])) {
                knowledge_lose(knowledge, said[i].subject, said[i].what, now);
            } else if (said[i].what == SAID_FORGET) {
                ARRAY_PUSH(&knowledge->names.stale, said[i].subject);
            }
        }
        for (uint32_t i = 0; !arrived && i < frame.moved_count; i++) {
            knowledge_lose(knowledge, moved[i], OWED_COURSE, now);
        }
        said += frame.said_count;
        moved += frame.moved_count;
        if (sequence == in_flight->acknowledged) {
            budget_note_answer(budget, now, frame.sent_at);
        }
    }
    uint32_t said_done = said - in_flight->said.items, moved_done = moved - in_flight->moved.items;
    ARRAY_SHIFT(&in_flight->frames, done);
    ARRAY_SHIFT(&in_flight->said, said_done);
    ARRAY_SHIFT(&in_flight->moved, moved_done);
    resolve_stream(in_flight, knowledge, budget, now);
    return lost;
}

// On a bad link one reliable message can take many tries, each after a longer wait than the last,
// and until the first is there a client acknowledges nothing. So the stream is given more time.
bool in_flight_is_stalled(const InFlight *in_flight, size_t waiting_bytes, Tick now, Tick patience)
{
    Tick stream_patience = 3 * patience;
    Tick frame_patience = in_flight->acknowledged > 0 ? patience : stream_patience;
    uint64_t backlog_bytes = in_flight->stream_sent - in_flight->stream_received + waiting_bytes;
    return now - in_flight->heard > patience ||
           (in_flight->frames.count > 0 &&
            now - in_flight->frames.items[0].sent_at > frame_patience) ||
           now - in_flight->stream_moved > stream_patience || backlog_bytes > BACKLOG_AT_MOST_BYTES;
}
