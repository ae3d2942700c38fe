#include "replication/frames.h"

#include "replication/calls.h"
#include "replication/details.h"

// A guess at what an actor costs, to tell whether the order will matter.
enum {
    TYPICAL_BYTES = 16
};

typedef enum Outcome {
    OUTCOME_DONE, // all that can be sent now has been
    OUTCOME_AFTER_PARENT,
    OUTCOME_NO_ROOM,
} Outcome;

static Course ride_course(const Turn *turn, Slot slot, Handle parent)
{
    const ViewDetail *detail = view_detail(turn->view, slot);
    return (Course){.type = COURSE_RIDE,
                    .parent = parent,
                    .x = course_round_length(detail->offset.x, 1),
                    .y = course_round_length(detail->offset.y, 1),
                    .heading = course_round_angle(detail->offset_heading)};
}

static void record(const Turn *turn, Handle handle, uint32_t paid)
{
    turn->connection->knowledge.actors.items[handle].owed &= ~paid;
    ARRAY_PUSH(&turn->connection->in_flight.said, (Said){paid, handle});
}

// Whether a client that gets the frame being written is sure to have the actor.
static bool is_there(const FrameWriter *writer, Handle handle)
{
    const Known *known = &writer->turn->connection->knowledge.actors.items[handle];
    return known->confirmed || known->announced_now;
}

// Finds room for the actor's appearance and `bytes` more. Null if there is none this tick.
static PalettePlace *make_room_for_spawn(FrameWriter *writer, Slot slot, size_t bytes)
{
    ActorAppearance appearance = appearance_of(&writer->turn->view->actors.items[slot]);
    Palette *palette = &writer->turn->connection->knowledge.palette;
    PalettePlace *known = palette_find(palette, &appearance);
    if (known && known->confirmed) {
        return frame_writer_make_room(writer, bytes + FRAME_SPAWN_BYTES) ? known : NULL;
    }
    if (!frame_writer_make_room(
            writer, bytes + FRAME_SPAWN_BYTES +
                        frame_name_bytes(writer->turn, view_symbol_serial(writer->turn->view,
                                                                          appearance.kind)))) {
        return NULL;
    }
    PalettePlace *place = palette_place(palette, &appearance, writer->sequence);
    if (!place && frame_writer_turn_over(writer)) {
        place = palette_place(palette, &appearance, writer->sequence);
    }
    return place;
}

static Outcome write_actor(FrameWriter *writer, Handle handle)
{
    const Turn *turn = writer->turn;
    const Knowledge *knowledge = &turn->connection->knowledge;
    Known *known = &knowledge->actors.items[handle];
    const Track *track = &turn->tracks->items[known->slot];
    bool is_spawn = known->owed & OWED_SPAWN && !known->confirmed;
    DetailsPlan details = {0};
    if (is_spawn || known->owed & OWED_DETAILS) {
        details = details_plan(writer, handle);
    }
    if (is_spawn && details.is_waiting) {
        return OUTCOME_DONE;
    }
    uint32_t paid = (known->owed & ~OWED_DETAILS) | details.settles | (is_spawn ? OWED_COURSE : 0);
    if (paid == 0) {
        return OUTCOME_DONE;
    }

    Handle parent = NO_HANDLE;
    if (track->is_attached && paid & OWED_COURSE) {
        parent = knowledge_find(knowledge, turn->tracks->extras.items[known->slot].parent);
    }
    if (parent != NO_HANDLE && !is_there(writer, parent)) {
        return OUTCOME_AFTER_PARENT;
    }
    size_t bytes = FRAME_COURSE_BYTES + details.bytes;
    PalettePlace *place =
        paid & OWED_SPAWN ? make_room_for_spawn(writer, known->slot, bytes) : NULL;
    if (paid & OWED_SPAWN ? !place : !frame_writer_make_room(writer, bytes)) {
        return OUTCOME_NO_ROOM;
    }
    // Making room may have left the parent's spawn behind in the last frame.
    if (parent != NO_HANDLE && !is_there(writer, parent)) {
        return OUTCOME_AFTER_PARENT;
    }

    if (place) {
        frame_write_spawn(writer, handle, place);
        known->announced = known->announced_now = true;
    }
    if (paid & OWED_COURSE) {
        Course course =
            parent == NO_HANDLE ? track->course : ride_course(turn, known->slot, parent);
        frame_write_course(writer, handle, &course, paid & OWED_JUMP);
    }
    if (details.message) {
        frame_write_details(writer, details.message);
    }
    record(turn, handle, paid);
    return OUTCOME_DONE;
}

// Returns whether there may be room for more.
static bool pay(FrameWriter *writer, Handle handle)
{
    const Turn *turn = writer->turn;
    if (frame_writer_credit(writer) <= 0) {
        return false;
    }
    const Known *known = &turn->connection->knowledge.actors.items[handle];
    if (known->retired) {
        if (!frame_writer_make_room(writer, FRAME_DESPAWN_BYTES)) {
            return false;
        }
        frame_write_despawn(writer, handle, known->departure);
        record(turn, handle, OWED_DESPAWN);
        return true;
    }
    Outcome outcome = write_actor(writer, handle);
    if (outcome == OUTCOME_AFTER_PARENT) {
        ARRAY_PUSH(&turn->scratch->put_off, handle);
    }
    return outcome != OUTCOME_NO_ROOM;
}

// Each round pays at least one more generation of the families whose parents have just gone out.
static bool pay_children(FrameWriter *writer)
{
    Scratch *scratch = writer->turn->scratch;
    for (uint32_t before = UINT32_MAX; scratch->put_off.count < before;) {
        before = scratch->put_off.count;
        scratch->put_off.count = 0;
        for (uint32_t i = 0; i < before; i++) {
            if (!pay(writer, scratch->put_off.items[i])) {
                return false;
            }
        }
    }
    return true;
}

static bool comes_before(Ranked a, Ranked b)
{
    return a.urgency > b.urgency ||
           (a.urgency == b.urgency && a.distance_squared < b.distance_squared);
}

static void sift_down(Ranked *heap, uint32_t count, uint32_t at)
{
    Ranked item = heap[at];
    for (uint32_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && comes_before(heap[child + 1], heap[child]);
        if (!comes_before(heap[child], item)) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = item;
}

// Despawns are tiny and free their handles, and a player can do nothing without their herder.
static Ranked rank(const Turn *turn, Handle handle)
{
    const Connection *connection = turn->connection;
    const Known *known = &connection->knowledge.actors.items[handle];
    if (known->retired ||
        (!known->confirmed && id_make(known->slot, known->generation) == connection->herder)) {
        return (Ranked){INFINITY, 0, handle};
    }
    const float lowest_priority = 1e-3f;
    float priority = float_max(turn->view->actors.items[known->slot].priority, lowest_priority);
    uint32_t waited = (uint32_t)turn->now - known->owed_since + 1;
    Vec2 position = turn->tracks->positions.items[known->slot];
    return (Ranked){priority * (float)waited,
                    vec2_distance_squared(connection->viewpoint, position), handle};
}

// Adds to the ranks those that are due and that the client is sure to have, or the others.
static void add_to_ranks(const Turn *turn, bool confirmed)
{
    Scratch *scratch = turn->scratch;
    for (uint32_t i = 0; i < scratch->due.count; i++) {
        Handle handle = scratch->due.items[i];
        if (turn->connection->knowledge.actors.items[handle].confirmed == confirmed) {
            ARRAY_PUSH(&scratch->ranked, rank(turn, handle));
        }
    }
}

// A heap, since a long backlog need be sorted only as far as the budget reaches. Returns whether
// there may be room for more, and leaves the unpaid in the ranks.
static bool pay_ranks(FrameWriter *writer, double kept_credit)
{
    Scratch *scratch = writer->turn->scratch;
    Ranked *heap = scratch->ranked.items;
    for (uint32_t i = scratch->ranked.count / 2; i > 0; i--) {
        sift_down(heap, scratch->ranked.count, i - 1);
    }
    while (scratch->ranked.count > 0 && frame_writer_credit(writer) > kept_credit) {
        if (!pay(writer, heap[0].handle)) {
            return false;
        }
        heap[0] = heap[--scratch->ranked.count];
        sift_down(heap, scratch->ranked.count, 0);
    }
    return true;
}

static bool pay_by_urgency(FrameWriter *writer, double room_bytes)
{
    writer->turn->scratch->ranked.count = 0;
    add_to_ranks(writer->turn, true);
    if (!pay_ranks(writer, frame_writer_credit(writer) - room_bytes / 2)) {
        return false;
    }
    add_to_ranks(writer->turn, false);
    return pay_ranks(writer, -INFINITY);
}

static bool pay_in_order(FrameWriter *writer)
{
    const Scratch *scratch = writer->turn->scratch;
    for (uint32_t i = 0; i < scratch->due.count; i++) {
        if (!pay(writer, scratch->due.items[i])) {
            return false;
        }
    }
    return true;
}

// It may have left since it was found to have turned.
static void owe_course(const Turn *turn, Handle handle)
{
    Knowledge *knowledge = &turn->connection->knowledge;
    if (knowledge->slots.items[handle] != 0) {
        knowledge_owe(knowledge, handle, OWED_COURSE, turn->now);
    }
}

static void owe_turned(const Turn *turn)
{
    for (uint32_t i = 0; i < turn->scratch->turned.count; i++) {
        owe_course(turn, turn->scratch->turned.items[i]);
    }
}

// Those that cannot go out at once are owed like anything else.
static void pay_turned(FrameWriter *writer)
{
    const Handles *turned = &writer->turn->scratch->turned;
    for (uint32_t i = 0; i < turned->count; i++) {
        i += frame_write_plain_moves(writer, turned->items + i, turned->count - i);
        if (i < turned->count) {
            owe_course(writer->turn, turned->items[i]);
        }
    }
}

static uint32_t count_owing(const Knowledge *knowledge)
{
    uint32_t count = 0;
    for (uint32_t word = 0; word < knowledge->owing.count; word++) {
        for (uint64_t bits = knowledge->owing.items[word]; bits != 0; bits &= bits - 1) {
            count++;
        }
    }
    return count;
}

static void list_due(const Turn *turn)
{
    const Knowledge *knowledge = &turn->connection->knowledge;
    Scratch *scratch = turn->scratch;
    ARRAY_RESERVE(&scratch->due, knowledge->actors.count);
    uint32_t count = 0;
    for (uint32_t word = 0; word < knowledge->owing.count; word++) {
        for (uint64_t bits = knowledge->owing.items[word]; bits != 0; bits &= bits - 1) {
            Handle handle = scratch->due.items[count] = word * 64 + __builtin_ctzll(bits);
            count += knowledge->actors.items[handle].owed != 0;
        }
        knowledge->owing.items[word] = 0;
    }
    scratch->due.count = count;
    scratch->put_off.count = 0;
}

void frames_send(const Turn *turn)
{
    Connection *connection = turn->connection;
    const Scratch *scratch = turn->scratch;
    if (connection->is_busy) {
        owe_turned(turn);
        return;
    }
    FrameWriter writer = frame_writer_start(turn);
    calls_write_unreliable(turn, &writer);
    frame_write_stale_names(&writer);

    double room_bytes =
        fmin(frame_writer_credit(&writer), (double)writer.room_bytes * (writer.frames_left + 1.0));
    uint32_t most_due = scratch->turned.count + count_owing(&connection->knowledge);
    bool may_be_short = connection->was_short || (double)most_due * TYPICAL_BYTES > room_bytes;
    connection->was_short = false;
    if (may_be_short) {
        owe_turned(turn);
    } else {
        pay_turned(&writer);
    }
    list_due(turn);
    bool paid_all = (may_be_short ? pay_by_urgency(&writer, room_bytes) : pay_in_order(&writer)) &&
                    pay_children(&writer);
    connection->was_short |= !paid_all;
    frame_writer_finish(&writer);

    for (uint32_t i = 0; i < scratch->due.count; i++) {
        Handle handle = scratch->due.items[i];
        uint32_t owed = connection->knowledge.actors.items[handle].owed;
        if (owed) {
            knowledge_owe(&connection->knowledge, handle, owed, turn->now);
        }
    }
}
