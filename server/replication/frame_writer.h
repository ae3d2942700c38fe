// Writes one connection's frames for one tick, starting another whenever one is full.
//
// The flat lists are written as varints directly. That is several times faster than filling arrays
// for protobuf-c to measure and then pack, and the size so far is always known.

#pragma once

#include "replication/connection.h"

// The most that each piece can add to a frame.
enum {
    FRAME_HEADER_BYTES = 104,
    // What a player who drives adds to that: an id and three floats.
    FRAME_WHEEL_BYTES = 11 + 3 * 5,
    FRAME_FIELD_BYTES = 4, // a tag and a length
    FRAME_DESPAWN_BYTES = 4,
    FRAME_COURSE_BYTES = 40,
    FRAME_NAME_BYTES = 12,       // and its text
    FRAME_SPAWN_BYTES = 14 + 48, // with its appearance
};

typedef struct FrameWriter {
    const Turn *turn;
    uint32_t room_bytes; // in an empty frame
    uint32_t used_bytes;
    uint32_t frames_left;
    uint64_t sequence; // of the frame being written
    uint32_t first_said, first_moved;
    Handle last_moved;
    int32_t origin_x, origin_y;
} FrameWriter;

FrameWriter frame_writer_start(const Turn *turn);
// Ends the last frame, which goes out even if it is empty.
void frame_writer_finish(FrameWriter *writer);

// What is left of the tick's budget. A piece may be written while this is above zero.
static inline double frame_writer_credit(const FrameWriter *writer)
{
    return writer->turn->connection->budget.frame_credit - writer->used_bytes;
}

// Ends this frame and starts another. False, with nothing done, if the tick has had its fill.
bool frame_writer_turn_over(FrameWriter *writer);

static inline bool frame_writer_make_room(FrameWriter *writer, size_t bytes)
{
    return writer->used_bytes + bytes <= writer->room_bytes || frame_writer_turn_over(writer);
}

// Writes these handles' courses in turn, for as long as each is a ball's, nothing else may be owed
// about it, and there is room and credit. That is nearly all that frames are made of, and it reads
// no Known. Returns how many it wrote.
uint32_t frame_write_plain_moves(FrameWriter *writer, const Handle *handles, uint32_t count);

// Has the client forget names that the world has freed, with up to half of the credit.
void frame_write_stale_names(FrameWriter *writer);

// There must be room for these.
void frame_write_despawn(FrameWriter *writer, Handle handle, Departure reason);
void frame_write_spawn(FrameWriter *writer, Handle handle, PalettePlace *place);
void frame_write_course(FrameWriter *writer, Handle handle, const Course *course, bool jumped);
void frame_write_details(FrameWriter *writer, const WireDetails *details);
void frame_write_call(FrameWriter *writer, const uint8_t *packed, size_t size);

// The most that frames may have to spend on a name: nothing once the client is known to have it.
size_t frame_name_bytes(const Turn *turn, Symbol symbol);

// Appends a field of a message, given its number and its packed content. Returns the size in all.
size_t wire_append_field(Bytes *bytes, uint32_t number, const uint8_t *content, size_t size);
