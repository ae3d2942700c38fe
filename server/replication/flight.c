// Settles the frames that a client has answered for. It applies frames only in rising order, so one
// that it has passed over is lost for good, and what that frame said is owed again. Frames go out
// every tick, so there is always a later one to bring the news, and no timer is needed.

#include "replication/connection.h"

enum {
    // Stream bytes that may be on their way or waiting to go before the client counts as stalled.
    BACKLOG_AT_MOST_BYTES = 4 << 20,
    PREFETCHED_AT_MOST = 64,
};

static bool is_about_actor(Said said)
{
    return !(said.what & (SAID_NAME | SAID_SWATCH | SAID_FORGET));
}

static void confirm(Seat *seat, Said said, uint64_t sequence, Tick sent_beat)
{
    if (said.what == SAID_NAME) {
        names_set(&seat->names, said.subject, NAME_CONFIRMED);
    } else if (said.what == SAID_SWATCH) {
        PalettePlace *place = &seat->palette.places[said.subject];
        place->confirmed |= sequence >= place->filled;
    } else if (said.what & (OWED_SPAWN | OWED_DESPAWN | OWED_PROPERTIES | OWED_PARCEL)) {
        knowledge_confirm(&seat->knowledge, said.subject, said.what, sent_beat);
    }
}

static bool has_arrived(const Flight *flight, uint64_t sequence)
{
    uint64_t behind = flight->acknowledged - sequence;
    return behind == 0 || (behind <= WIRE_MISSED_BITS && !(flight->missed >> (behind - 1) & 1));
}

static void resolve_frame(const Turn *turn, uint64_t sequence, SentFrame frame, const Said *said,
                          const Handle *moved)
{
    Seat *seat = turn->seat;
    // Lost bytes count too, or a lossy link would look like a narrow one.
    seat->budget.delivered_bytes += frame.bytes;
    if (turn->connection->options.is_recording || has_arrived(&seat->flight, sequence)) {
        for (uint32_t i = 0; i < frame.said_count; i++) {
            confirm(seat, said[i], sequence, frame.beat);
        }
        return;
    }
    turn->connection->traffic.frames_lost++;
    for (uint32_t i = 0; i < frame.said_count; i++) {
        if (is_about_actor(said[i])) {
            knowledge_lose(&seat->knowledge, said[i].subject, said[i].what, turn->beat);
        } else if (said[i].what == SAID_FORGET) {
            ARRAY_PUSH(&seat->names.stale, said[i].subject);
        }
    }
    for (uint32_t i = 0; i < frame.moved_count; i++) {
        knowledge_lose(&seat->knowledge, moved[i], OWED_COURSE, turn->beat);
    }
}

static void resolve_frames(const Turn *turn)
{
    Flight *flight = &turn->seat->flight;
    uint64_t sequence = flight->sequence - flight->frames.count + 1;
    uint32_t frames_done = 0, said_done = 0, moved_done = 0;
    for (; sequence <= flight->acknowledged; sequence++) {
        SentFrame frame = flight->frames.items[frames_done++];
        resolve_frame(turn, sequence, frame, flight->said.items + said_done,
                      flight->moved.items + moved_done);
        said_done += frame.said_count;
        moved_done += frame.moved_count;
        if (sequence == flight->acknowledged) {
            budget_note_answer(&turn->seat->budget, turn->beat, frame.beat);
        }
    }
    ARRAY_SHIFT(&flight->frames, frames_done);
    ARRAY_SHIFT(&flight->said, said_done);
    ARRAY_SHIFT(&flight->moved, moved_done);
}

void flight_prefetch(const Seat *seat)
{
    const Flight *flight = &seat->flight;
    for (uint32_t i = 0; i < flight->said.count && i < PREFETCHED_AT_MOST; i++) {
        if (is_about_actor(flight->said.items[i])) {
            memory_prefetch(&seat->knowledge.actors.items[flight->said.items[i].subject]);
        }
    }
}

static void resolve_stream(const Turn *turn)
{
    Seat *seat = turn->seat;
    Flight *flight = &seat->flight;
    if (flight->stream_reported > flight->stream_received ||
        flight->stream_reported == flight->stream_sent) {
        flight->stream_moved = turn->beat;
    }
    seat->budget.delivered_bytes += flight->stream_reported - flight->stream_received;
    flight->stream_received = flight->stream_reported;

    uint32_t done = 0;
    for (; done < flight->parcel_names.count &&
           flight->parcel_names.items[done].parcel <= flight->stream_received;
         done++) {
        names_set(&seat->names, flight->parcel_names.items[done].symbol, NAME_CONFIRMED);
    }
    ARRAY_SHIFT(&flight->parcel_names, done);
}

void flight_resolve(const Turn *turn)
{
    Flight *flight = &turn->seat->flight;
    if (turn->connection->options.is_recording) {
        flight->acknowledged = flight->sequence;
        flight->stream_reported = flight->stream_sent;
    }
    resolve_frames(turn);
    resolve_stream(turn);
}

// On a bad link one reliable message can take many tries, each after a longer wait than the last,
// and until the first is there a client acknowledges nothing. So the stream is given more time.
bool flight_is_stalled(const Seat *seat, Tick beat, Tick patience)
{
    const Flight *flight = &seat->flight;
    Tick stream_patience = 3 * patience;
    Tick frame_patience = flight->acknowledged > 0 ? patience : stream_patience;
    uint64_t backlog_bytes =
        flight->stream_sent - flight->stream_received + seat->reliable_calls.packed.count;
    return beat - flight->heard > patience ||
           (flight->frames.count > 0 && beat - flight->frames.items[0].beat > frame_patience) ||
           beat - flight->stream_moved > stream_patience || backlog_bytes > BACKLOG_AT_MOST_BYTES;
}
