#include "replication/frame_writer.h"

#include <assert.h>

enum {
    // Fewer than an acknowledgement can speak for.
    FRAMES_EACH_TICK = WIRE_MISSED_BITS / 2,
    LARGEST_FRAME_BYTES = 1 << 20,
    OLDEST_MOVE_TICKS = 1 << 20,
};

static uint8_t *put_unsigned(uint8_t *at, uint64_t value)
{
    for (; value >= 0x80; value >>= 7) {
        *at++ = (uint8_t)(value | 0x80);
    }
    *at++ = (uint8_t)value;
    return at;
}

static uint64_t zigzag(int64_t value)
{
    return (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0);
}

static uint8_t *put_signed(uint8_t *at, int64_t value)
{
    return put_unsigned(at, zigzag(value));
}

// The same, with no branch to guess wrong for the values of one or two bytes that moves are made
// of.
static inline uint8_t *put_small(uint8_t *at, int32_t value)
{
    uint32_t bits = (uint32_t)zigzag(value);
    if (bits >= 1 << 14) {
        return put_unsigned(at, bits);
    }
    uint32_t is_long = bits >= 0x80;
    at[0] = (uint8_t)(bits | is_long << 7);
    at[1] = (uint8_t)(bits >> 7);
    return at + 1 + is_long;
}

static uint8_t *put_tag(uint8_t *at, uint32_t number, ProtobufCWireType type)
{
    return put_unsigned(at, number << 3 | type);
}

static uint8_t *put_number(uint8_t *at, uint32_t number, uint64_t value)
{
    return value ? put_unsigned(put_tag(at, number, PROTOBUF_C_WIRE_TYPE_VARINT), value) : at;
}

static uint8_t *put_field(uint8_t *at, uint32_t number, const uint8_t *content, size_t size)
{
    at = put_unsigned(put_tag(at, number, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED), size);
    memcpy(at, content, size);
    return at + size;
}

size_t wire_append_field(Bytes *bytes, uint32_t number, const uint8_t *content, size_t size)
{
    ARRAY_RESERVE(bytes, bytes->count + size + 16);
    uint8_t *start = bytes->items + bytes->count;
    size_t added = put_field(start, number, content, size) - start;
    bytes->count += added;
    return added;
}

static uint8_t *section_end(const FrameWriter *writer, Section section)
{
    const Bytes *bytes = &writer->turn->scratch->sections[section];
    return bytes->items + bytes->count;
}

static void extend_section(FrameWriter *writer, Section section, const uint8_t *end)
{
    uint32_t added = end - section_end(writer, section);
    assert(writer->used_bytes + added <= writer->room_bytes);
    writer->turn->scratch->sections[section].count += added;
    writer->used_bytes += added;
}

static void start_frame(FrameWriter *writer)
{
    const InFlight *in_flight = &writer->turn->connection->in_flight;
    writer->sequence = in_flight->sequence + 1;
    writer->first_said = in_flight->said.count;
    writer->first_moved = in_flight->moved.count;
    writer->used_bytes = 0;
    writer->last_moved = 0;
    for (int i = 0; i < SECTION_COUNT; i++) {
        writer->turn->scratch->sections[i].count = 0;
    }
}

static uint32_t header_bytes(const Connection *connection)
{
    return FRAME_HEADER_BYTES + (connection->wheel.vehicle != NO_ACTOR ? FRAME_WHEEL_BYTES : 0);
}

FrameWriter frame_writer_start(const Turn *turn)
{
    const ConnectionOptions *options = &turn->connection->options;
    uint32_t mtu_bytes =
        options->mtu_bytes < LARGEST_FRAME_BYTES ? options->mtu_bytes : LARGEST_FRAME_BYTES;
    Vec2 viewpoint = turn->connection->viewpoint;
    FrameWriter writer = {
        .turn = turn,
        .room_bytes = mtu_bytes - header_bytes(turn->connection),
        .frames_left = options->is_recording ? UINT32_MAX : FRAMES_EACH_TICK - 1,
        .origin_x = course_round_length(viewpoint.x, MOVE_POSITION_STEP) / MOVE_POSITION_STEP,
        .origin_y = course_round_length(viewpoint.y, MOVE_POSITION_STEP) / MOVE_POSITION_STEP,
    };
    for (int i = 0; i < SECTION_COUNT; i++) {
        ARRAY_RESERVE(&turn->scratch->sections[i], mtu_bytes);
    }
    start_frame(&writer);
    return writer;
}

// As fields with consecutive numbers.
static uint8_t *put_floats(uint8_t *at, uint32_t first, const float *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        if (bits != 0) {
            at = put_tag(at, first + i, PROTOBUF_C_WIRE_TYPE_32BIT);
            for (int shift = 0; shift < 32; shift += 8) {
                *at++ = (uint8_t)(bits >> shift);
            }
        }
    }
    return at;
}

static uint8_t *put_herder(uint8_t *at, const Turn *turn)
{
    const Connection *connection = turn->connection;
    const Slot slot = id_slot(connection->herder);
    Motion motion = turn->view->motions.items[slot];
    const float values[] = {motion.position.x, motion.position.y, motion.velocity.x,
                            motion.velocity.y};
    uint8_t herder[48 + FRAME_WHEEL_BYTES];
    uint8_t *end = put_number(herder, HERDER_ACTOR, connection->herder);
    end = put_floats(end, HERDER_X, values, 4);
    end = put_number(end, HERDER_STEER, connection->intent.published);
    const ViewWheel wheel = connection->wheel;
    if (wheel.vehicle != NO_ACTOR) {
        const float driven[] = {turn->view->headings.items[slot], wheel.speed, wheel.max_speed};
        end = put_floats(put_number(end, HERDER_VEHICLE, wheel.vehicle), HERDER_HEADING, driven, 3);
    }
    return put_field(at, FRAME_HERDER, herder, end - herder);
}

void frame_writer_finish(FrameWriter *writer)
{
    static const uint32_t FIELDS[SECTION_MESSAGES] = {
        [SECTION_DESPAWNS] = FRAME_DESPAWNS, [SECTION_SPAWNS] = FRAME_SPAWNS,
        [SECTION_MOVES] = FRAME_MOVES,       [SECTION_POSES] = FRAME_POSES,
        [SECTION_RIDES] = FRAME_RIDES,
    };
    const Turn *turn = writer->turn;
    Connection *connection = turn->connection;
    Bytes *sections = turn->scratch->sections;

    // Fields may come in any order, so the rest goes after the messages that are already there.
    uint8_t *at = section_end(writer, SECTION_MESSAGES);
    at = put_number(at, FRAME_SEQUENCE, writer->sequence);
    at = put_number(at, FRAME_TICK, turn->view->tick);
    if (sections[SECTION_MOVES].count > 0) {
        at = put_number(at, FRAME_ORIGIN_X, zigzag(writer->origin_x));
        at = put_number(at, FRAME_ORIGIN_Y, zigzag(writer->origin_y));
    }
    for (int i = 0; i < SECTION_MESSAGES; i++) {
        if (sections[i].count > 0) {
            at = put_field(at, FIELDS[i], sections[i].items, sections[i].count);
        }
    }
    if (connection->herder != NO_ACTOR) {
        at = put_herder(at, turn);
    }
    const uint8_t *frame = sections[SECTION_MESSAGES].items;
    size_t size = wire_append_field(&connection->outgoing_bytes, MESSAGE_FRAME, frame, at - frame);
    assert(size <= turn->connection->options.mtu_bytes);

    for (uint32_t i = writer->first_said; i < connection->in_flight.said.count; i++) {
        if (connection->in_flight.said.items[i].what & OWED_SPAWN) {
            connection->knowledge.actors.items[connection->in_flight.said.items[i].subject]
                .announced_now = false;
        }
    }
    ARRAY_PUSH(&connection->outgoing, (Outgoing){CHANNEL_FRAMES, size});
    connection->budget.frame_credit -= (double)size;
    connection->in_flight.sequence = writer->sequence;
    ARRAY_PUSH(&connection->in_flight.frames,
               (SentFrame){turn->now, connection->in_flight.said.count - writer->first_said,
                           connection->in_flight.moved.count - writer->first_moved, size});
    connection->traffic.frames_sent++;
}

bool frame_writer_turn_over(FrameWriter *writer)
{
    if (writer->frames_left == 0) {
        return false;
    }
    writer->frames_left--;
    frame_writer_finish(writer);
    start_frame(writer);
    return true;
}

static void write_message(FrameWriter *writer, uint32_t number, const ProtobufCMessage *message)
{
    uint8_t *at = section_end(writer, SECTION_MESSAGES);
    at = put_tag(at, number, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
    at = put_unsigned(at, protobuf_c_message_get_packed_size(message));
    extend_section(writer, SECTION_MESSAGES, at + protobuf_c_message_pack(message, at));
}

size_t frame_name_bytes(const Turn *turn, Symbol symbol)
{
    return symbol == NO_SYMBOL ||
                   int_map_get(&turn->connection->knowledge.names.states, symbol) == NAME_CONFIRMED
               ? 0
               : FRAME_NAME_BYTES + strlen(view_serial_text(turn->view, symbol));
}

// A name goes in every frame that uses it, until one of those is acknowledged.
static void write_name(FrameWriter *writer, Symbol symbol)
{
    Connection *connection = writer->turn->connection;
    uint32_t this_frame = (uint32_t)(writer->sequence % INT32_MAX) + 1;
    uint32_t state = int_map_get(&connection->knowledge.names.states, symbol);
    if (symbol == NO_SYMBOL || state == NAME_CONFIRMED || state == this_frame) {
        return;
    }
    names_set(&connection->knowledge.names, symbol, this_frame);
    ARRAY_PUSH(&connection->in_flight.said, (Said){SAID_NAME, symbol});
    WireName name = DROVER__V1__NAME__INIT;
    name.number = symbol;
    name.text = (char *)view_serial_text(writer->turn->view, symbol);
    write_message(writer, FRAME_NAMES, &name.base);
}

void frame_write_stale_names(FrameWriter *writer)
{
    Connection *connection = writer->turn->connection;
    if (writer->turn->view->symbols_freed == 0) {
        return;
    }
    names_sweep(&connection->knowledge.names, writer->turn->view);
    double kept_credit = frame_writer_credit(writer) / 2;
    while (connection->knowledge.names.stale.count > 0 &&
           frame_writer_credit(writer) > kept_credit &&
           frame_writer_make_room(writer, FRAME_NAME_BYTES)) {
        WireName name = DROVER__V1__NAME__INIT;
        name.number =
            connection->knowledge.names.stale.items[--connection->knowledge.names.stale.count];
        ARRAY_PUSH(&connection->in_flight.said, (Said){SAID_FORGET, name.number});
        write_message(writer, FRAME_NAMES, &name.base);
    }
}

static void write_appearance(FrameWriter *writer, uint32_t index, const ActorAppearance *appearance)
{
    uint32_t kind = view_symbol_serial(writer->turn->view, appearance->kind);
    write_name(writer, kind);
    ARRAY_PUSH(&writer->turn->connection->in_flight.said, (Said){SAID_APPEARANCE, index});
    WireAppearance wire = DROVER__V1__APPEARANCE__INIT;
    wire.index = index;
    wire.kind = kind;
    wire.look = (Drover__V1__Look)appearance->look;
    wire.colour = appearance->colour;
    wire.radius = appearance->radius;
    wire.max_speed = appearance->max_speed;
    wire.neighbour_radius = appearance->neighbour_radius;
    wire.cull_distance = appearance->cull_distance;
    wire.components = appearance->components;
    write_message(writer, FRAME_APPEARANCES, &wire.base);
}

void frame_write_despawn(FrameWriter *writer, Handle handle, Departure reason)
{
    uint8_t *at = section_end(writer, SECTION_DESPAWNS);
    extend_section(writer, SECTION_DESPAWNS,
                   put_unsigned(at, handle << WIRE_DEPARTURE_BITS | reason));
}

void frame_write_spawn(FrameWriter *writer, Handle handle, PalettePlace *place)
{
    Connection *connection = writer->turn->connection;
    uint32_t index = place - connection->knowledge.palette.items;
    if (!place->confirmed && place->used != writer->sequence) {
        write_appearance(writer, index, &place->appearance);
    }
    place->used = writer->sequence;

    const Known *known = &connection->knowledge.actors.items[handle];
    uint8_t *at = section_end(writer, SECTION_SPAWNS);
    at = put_unsigned(at, handle);
    at = put_unsigned(at, known->slot);
    at = put_unsigned(at, known->generation);
    extend_section(writer, SECTION_SPAWNS, put_unsigned(at, index << 1 | known->owned));
}

static void write_pose(FrameWriter *writer, Handle handle, const Course *course, bool jumped)
{
    uint8_t *at = section_end(writer, SECTION_POSES);
    at = put_signed(at, handle);
    at = put_signed(at, (int64_t)(writer->turn->view->tick - course->tick) * 2 + jumped);
    at = put_signed(at, course->x);
    at = put_signed(at, course->y);
    at = put_signed(at, course->vx);
    at = put_signed(at, course->vy);
    at = put_signed(at, course->type == COURSE_MOVE ? course_round_angle(course_heading(course, 0))
                                                    : course->heading);
    extend_section(writer, SECTION_POSES, put_signed(at, course->turn));
}

static void write_ride(FrameWriter *writer, Handle handle, const Course *course, bool jumped)
{
    uint8_t *at = section_end(writer, SECTION_RIDES);
    at = put_signed(at, handle);
    at = put_signed(at, course->parent * 2 + jumped);
    at = put_signed(at, course->x);
    at = put_signed(at, course->y);
    extend_section(writer, SECTION_RIDES, put_signed(at, course->heading));
}

// A pose can say exactly what any move says, so it takes those that a move cannot hold.
static bool fits_a_move(const Course *course, Tick tick)
{
    return course->type == COURSE_MOVE && tick - course->tick <= OLDEST_MOVE_TICKS;
}

static inline uint8_t *put_move(uint8_t *at, FrameWriter *writer, Handle handle, Course course,
                                Tick tick)
{
    int32_t age = (int32_t)(tick - course.tick);
    at = put_small(at, ((int32_t)handle - (int32_t)writer->last_moved) * 2 + (age > 0));
    at = age > 0 ? put_small(at, age) : at;
    at = put_small(at, course.x / MOVE_POSITION_STEP - writer->origin_x);
    at = put_small(at, course.y / MOVE_POSITION_STEP - writer->origin_y);
    at = put_small(at, course.vx / MOVE_VELOCITY_STEP);
    writer->last_moved = handle;
    return put_small(at, course.vy / MOVE_VELOCITY_STEP);
}

void frame_write_course(FrameWriter *writer, Handle handle, const Course *course, bool jumped)
{
    Tick tick = writer->turn->view->tick;
    if (course->type == COURSE_RIDE) {
        write_ride(writer, handle, course, jumped);
    } else if (jumped || !fits_a_move(course, tick)) {
        write_pose(writer, handle, course, jumped);
    } else {
        extend_section(writer, SECTION_MOVES,
                       put_move(section_end(writer, SECTION_MOVES), writer, handle, *course, tick));
    }
}

// It works on local copies, which the compiler need not read again after each byte that is stored.
uint32_t frame_write_plain_moves(FrameWriter *writer, const Handle *handles, uint32_t count)
{
    Connection *connection = writer->turn->connection;
    const Knowledge knowledge = connection->knowledge;
    const Track *tracks = writer->turn->tracks->items;
    Tick tick = writer->turn->view->tick;
    double room_bytes = (double)writer->room_bytes - writer->used_bytes - FRAME_COURSE_BYTES;
    double credit = frame_writer_credit(writer);
    ptrdiff_t allowed_bytes = (ptrdiff_t)(credit < room_bytes ? credit : room_bytes);

    FrameWriter copy = *writer;
    uint8_t *start = section_end(writer, SECTION_MOVES), *at = start;
    uint32_t done = 0;
    for (; done < count && at - start < allowed_bytes; done++) {
        const Handle handle = handles[done];
        if (knowledge_may_owe(&knowledge, handle)) {
            break;
        }
        const Course *course = &tracks[knowledge.slots.items[handle] - 1].course;
        if (!fits_a_move(course, tick)) {
            break;
        }
        at = put_move(at, &copy, handle, *course, tick);
        ARRAY_PUSH(&connection->in_flight.moved, handle);
    }
    writer->last_moved = copy.last_moved;
    extend_section(writer, SECTION_MOVES, at);
    return done;
}

void frame_write_details(FrameWriter *writer, const WireDetails *details)
{
    for (size_t i = 0; i < details->n_properties; i++) {
        write_name(writer, details->properties[i]->name);
    }
    write_message(writer, FRAME_DETAILS, &details->base);
}

void frame_write_call(FrameWriter *writer, const uint8_t *packed, size_t size)
{
    uint8_t *at = section_end(writer, SECTION_MESSAGES);
    extend_section(writer, SECTION_MESSAGES, put_field(at, FRAME_CALLS, packed, size));
}
