// Applies the server's messages to the replica, and announces what each frame did.
//
// A frame may repeat what an earlier one said, and may speak of an actor whose spawn was lost. The
// first changes nothing, and the second is passed over: the server will say it all again.

#include "session/replica_writer.h"

#include "base/text.h"
#include "session/courses.h"

Replica replica_create(ReplicaEvents events)
{
    return (Replica){.events = events,
                     .world = {.scene_name = "", .standing.team_count = 1},
                     .table.by_slot = slot_map_create()};
}

void replica_free(Replica *replica)
{
    replica->details.outlined.count = 0; // so that no actor is searched for in it
    for (uint32_t i = 0; i < replica->table.actors.count; i++) {
        details_drop(&replica->details, replica->table.actors.items[i]);
    }
    details_free(&replica->details);
    actor_table_free(&replica->table);
    ARRAY_FREE(&replica->walls);
    arena_free(&replica->scene_arena);
}

static void despawn(Replica *replica, Actor *actor, Departure reason)
{
    ActorTable *table = &replica->table;
    bool is_unannounced = actor->notice && table->notices.items[actor->notice - 1].is_spawn;
    if (replica->events.despawned && !is_unannounced) {
        replica->events.despawned(replica->events.context, &actor->base, reason,
                                  replica->world.tick);
    }
    if (actor->has_carried) {
        courses_detach_riders(table, actor, replica->world.tick);
    }
    details_drop(&replica->details, actor);
    actor_table_remove(table, actor);
}

void replica_restart(Replica *replica, const WireWelcome *welcome)
{
    const Actors *actors = &replica->table.actors;
    while (actors->count > 0) {
        despawn(replica, actors->items[actors->count - 1], DEPARTURE_OUT_OF_VIEW);
    }
    uint32_t scene_serial = replica->world.scene_serial;
    replica_free(replica);
    *replica = replica_create(replica->events);
    replica->world.scene_serial = scene_serial;
    replica->position_step = (int32_t)welcome->position_step;
    replica->velocity_step = (int32_t)welcome->velocity_step;
}

static bool is_side(float cm)
{
    return cm > 0 && cm <= LIMIT_WORLD_SIDE_CM;
}

bool replica_apply_scene(Replica *replica, const WireScene *scene)
{
    if (!is_side(scene->width) || !is_side(scene->height) ||
        !text_is_utf8_within(scene->name, LIMIT_TEXT_BYTES)) {
        return false;
    }
    ReplicaWorld *world = &replica->world;
    arena_reset(&replica->scene_arena);
    world->wall_count = replica->walls.count = 0;
    world->scene_serial++;
    world->scene_name = arena_copy_text(&replica->scene_arena, scene->name);
    world->size = (Vec2){scene->width, scene->height};
    return true;
}

bool replica_apply_wall_chunk(Replica *replica, const WireWallChunk *wire)
{
    bool valid = wire->n_edges % 5 == 0 && codec_is_length(wire->left) &&
                 codec_is_length(wire->top) && codec_is_length(wire->right) &&
                 codec_is_length(wire->bottom);
    for (size_t i = 0; i < wire->n_edges; i++) {
        valid = valid && codec_is_length(wire->edges[i]);
    }
    Arena *arena = &replica->scene_arena;
    Outline *solids = ARENA_NEW(arena, Outline, wire->n_solids);
    for (size_t i = 0; valid && i < wire->n_solids; i++) {
        valid = codec_read_outline(wire->solids[i], &solids[i]);
        solids[i].points = arena_copy(arena, solids[i].points, solids[i].count * sizeof(Vec2));
    }
    if (!valid) {
        return false;
    }
    ARRAY_PUSH(&replica->walls,
               (WallChunk){.bounds = {{wire->left, wire->top}, {wire->right, wire->bottom}},
                           .solids = solids,
                           .solid_count = wire->n_solids,
                           .edges = arena_copy(arena, wire->edges, wire->n_edges * sizeof(float)),
                           .edge_count = wire->n_edges / 5});
    replica->world.walls = replica->walls.items;
    replica->world.wall_count = replica->walls.count;
    return true;
}

bool replica_apply_standing(Replica *replica, const WireStanding *wire)
{
    if (wire->n_teams > LIMIT_TEAMS) {
        return false;
    }
    Standing standing = {.phase = (uint32_t)wire->phase <= ROUND_OVER ? (RoundPhase)wire->phase
                                                                      : ROUND_NONE,
                         .round = wire->round,
                         .started = wire->started,
                         .ends = wire->ends,
                         .flock = wire->flock,
                         .penned = wire->penned,
                         .goal = wire->goal,
                         .team_count = wire->n_teams > 0 ? wire->n_teams : 1};
    for (size_t i = 0; i < wire->n_teams; i++) {
        if (!text_is_utf8_within(wire->teams[i]->name, LIMIT_NAME_BYTES)) {
            return false;
        }
        text_copy(standing.teams[i].name, sizeof standing.teams[i].name, wire->teams[i]->name);
        standing.teams[i].score = wire->teams[i]->score;
    }
    if (!text_is_utf8_within(wire->result, LIMIT_TEXT_BYTES)) {
        return false;
    }
    text_copy(standing.result.text, sizeof standing.result.text, wire->result);
    if (result_is_sound((RoundOutcome)wire->outcome, wire->winner, standing.team_count)) {
        standing.result.outcome = (RoundOutcome)wire->outcome;
        standing.result.winner = wire->winner;
    }
    replica->world.standing = standing;
    replica->world.is_paused = wire->paused;
    return true;
}

static void apply_despawns(Replica *replica, const WireFrame *frame)
{
    for (size_t i = 0; i < frame->n_despawns; i++) {
        Actor *actor = actor_table_at(&replica->table, frame->despawns[i] >> WIRE_DEPARTURE_BITS);
        uint32_t reason = frame->despawns[i] & ((1U << WIRE_DEPARTURE_BITS) - 1);
        if (actor) {
            despawn(replica, actor, reason < DEPARTURE_COUNT ? reason : DEPARTURE_DESTROYED);
        }
    }
}

static bool is_size(float value)
{
    return value >= 0 && isfinite(value);
}

static bool apply_appearances(Replica *replica, const WireFrame *frame)
{
    for (size_t i = 0; i < frame->n_appearances; i++) {
        const WireAppearance *wire = frame->appearances[i];
        const char *kind = wire->kind ? details_kind(&replica->details, wire->kind) : "";
        if (wire->index >= WIRE_PALETTE_SIZE || !kind || !is_size(wire->radius) ||
            !is_size(wire->max_speed) || !is_size(wire->neighbour_radius) ||
            !is_size(wire->cull_distance) || !codec_is_length(wire->radius)) {
            return false;
        }
        replica->palette[wire->index] = (Appearance){
            .kind = kind,
            .colour = wire->colour,
            .radius = wire->radius,
            .max_speed = wire->max_speed,
            .neighbour_radius = wire->neighbour_radius,
            .cull_distance = wire->cull_distance,
            .components = (ComponentSet)wire->components,
            .look = (uint32_t)wire->look < LOOK_NUMBERS ? (uint8_t)wire->look : LOOK_BALL};
    }
    return true;
}

static bool is_same_appearance(const Appearance *a, const Appearance *b)
{
    return a->kind == b->kind && a->colour == b->colour && a->radius == b->radius &&
           a->max_speed == b->max_speed && a->neighbour_radius == b->neighbour_radius &&
           a->cull_distance == b->cull_distance && a->components == b->components &&
           a->look == b->look && a->owned == b->owned;
}

static bool apply_spawn(Replica *replica, const uint32_t values[4])
{
    uint32_t handle = values[0];
    uint32_t place = values[3] >> 1;
    if (handle >= WIRE_HANDLE_LIMIT || values[1] >= 1U << SLOT_BITS || values[2] == 0 ||
        place >= WIRE_PALETTE_SIZE || !replica->palette[place].kind) {
        return false;
    }
    ActorId id = id_make(values[1], values[2]);
    Appearance appearance = replica->palette[place];
    appearance.owned = values[3] & 1;

    Actor *actor = actor_table_at(&replica->table, handle);
    if (actor && actor->base.id != id) {
        return false;
    }
    if (!actor) {
        // It has come back into view, and the despawn of its old handle was lost.
        Actor *old = actor_table_find(&replica->table, id);
        if (old) {
            despawn(replica, old, DEPARTURE_OUT_OF_VIEW);
        }
        old = actor_table_to_evict(&replica->table, id_slot(id));
        if (old) {
            despawn(replica, old, DEPARTURE_DESTROYED);
        }
        actor = actor_table_add(&replica->table, handle, id, replica->world.tick);
    } else if (!is_same_appearance(&actor->base.appearance, &appearance)) {
        actor_table_notice(&replica->table, actor)->changes |= REPLICA_CHANGED_APPEARANCE;
    }
    actor->base.appearance = appearance;
    return true;
}

static bool apply_spawns(Replica *replica, const WireFrame *frame)
{
    bool valid = frame->n_spawns % 4 == 0;
    for (size_t i = 0; valid && i < frame->n_spawns; i += 4) {
        valid = apply_spawn(replica, frame->spawns + i);
    }
    return valid;
}

static bool fits_32_bits(int64_t value)
{
    return value == (int32_t)value;
}

static bool fits_16_bits(int64_t value)
{
    return value == (int16_t)value;
}

static bool apply_moves(Replica *replica, const WireFrame *frame)
{
    int64_t handle = 0;
    for (size_t i = 0; i < frame->n_moves; i += 4) {
        bool has_age = frame->moves[i] & 1;
        if (frame->n_moves - i < 5U + has_age) {
            return false;
        }
        handle += (frame->moves[i++] - has_age) / 2;
        int64_t age = has_age ? frame->moves[i++] : 0;
        int64_t x = ((int64_t)frame->origin_x + frame->moves[i]) * replica->position_step;
        int64_t y = ((int64_t)frame->origin_y + frame->moves[i + 1]) * replica->position_step;
        int64_t vx = (int64_t)frame->moves[i + 2] * replica->velocity_step;
        int64_t vy = (int64_t)frame->moves[i + 3] * replica->velocity_step;
        if ((uint64_t)age > frame->tick || !fits_32_bits(x) || !fits_32_bits(y) ||
            !fits_16_bits(vx) || !fits_16_bits(vy)) {
            return false;
        }
        Actor *actor = actor_table_at(&replica->table, (uint64_t)handle);
        if (actor) {
            Course *course = courses_begin(&replica->table, actor, frame->tick - (uint64_t)age,
                                           COURSE_MOVE, false, 0);
            course->x = (int32_t)x;
            course->y = (int32_t)y;
            course->vx = (int16_t)vx;
            course->vy = (int16_t)vy;
        }
    }
    return true;
}

static bool apply_poses(Replica *replica, const WireFrame *frame)
{
    for (size_t i = 0; i + 8 <= frame->n_poses; i += 8) {
        const int64_t *values = frame->poses + i;
        uint64_t age = (uint64_t)values[1] >> 1;
        if (age > frame->tick || !fits_32_bits(values[2]) || !fits_32_bits(values[3]) ||
            !fits_16_bits(values[4]) || !fits_16_bits(values[5]) || !fits_16_bits(values[6]) ||
            !fits_16_bits(values[7])) {
            return false;
        }
        Actor *actor = actor_table_at(&replica->table, (uint64_t)values[0]);
        if (actor) {
            Course *course = courses_begin(&replica->table, actor, frame->tick - age, COURSE_POSE,
                                           values[1] & 1, 0);
            course->x = (int32_t)values[2];
            course->y = (int32_t)values[3];
            course->vx = (int16_t)values[4];
            course->vy = (int16_t)values[5];
            course->heading = (int16_t)values[6];
            course->turn = (int16_t)values[7];
        }
    }
    return frame->n_poses % 8 == 0;
}

static bool apply_rides(Replica *replica, const WireFrame *frame)
{
    for (size_t i = 0; i + 5 <= frame->n_rides; i += 5) {
        const int32_t *values = frame->rides + i;
        Actor *actor = actor_table_at(&replica->table, (uint32_t)values[0]);
        const Actor *parent = actor_table_at(&replica->table, (uint32_t)values[1] >> 1);
        if (!parent || parent == actor || !fits_16_bits(values[4])) {
            return false;
        }
        if (actor) {
            Course *course = courses_begin(&replica->table, actor, frame->tick, COURSE_RIDE,
                                           values[1] & 1, parent->handle);
            course->x = values[2];
            course->y = values[3];
            course->heading = (int16_t)values[4];
        }
    }
    return frame->n_rides % 5 == 0;
}

static bool apply_details(Replica *replica, const WireFrame *frame, Arena *arena)
{
    bool valid = true;
    for (size_t i = 0; valid && i < frame->n_details; i++) {
        Actor *actor = actor_table_at(&replica->table, frame->details[i]->handle);
        uint32_t changes = 0;
        valid =
            !actor || details_apply(&replica->details, actor, frame->details[i], arena, &changes);
        if (changes) {
            actor_table_notice(&replica->table, actor)->changes |= changes;
        }
    }
    return valid;
}

static void announce(Replica *replica)
{
    const ReplicaEvents *events = &replica->events;
    for (uint32_t i = 0; i < replica->table.notices.count; i++) {
        Notice notice = replica->table.notices.items[i];
        if (!notice.actor) {
            continue;
        }
        notice.actor->notice = 0;
        if (notice.is_spawn && events->spawned) {
            events->spawned(events->context, &notice.actor->base, replica->world.tick);
        } else if (!notice.is_spawn && events->changed) {
            events->changed(events->context, &notice.actor->base, notice.changes,
                            replica->world.tick);
        }
        ActorDetails *details =
            notice.changes & REPLICA_CHANGED_PROPERTIES ? notice.actor->details : NULL;
        for (uint32_t at = 0; details && at < details->properties.count; at++) {
            details->properties.items[at].is_new = false;
        }
    }
    replica->table.notices.count = 0;
    // A client that joins hears of hundreds at once, and afterwards of a handful.
    if (replica->table.notices.capacity > 64) {
        ARRAY_FREE(&replica->table.notices);
    }
}

bool replica_apply_call(const Replica *replica, const WireCall *wire, bool reliable, Arena *arena)
{
    Call call;
    if (!codec_read_call(wire, arena, &call)) {
        return false;
    }
    call.reliable = reliable;
    if (replica->events.called && (call.actor == NO_ACTOR || replica_find(replica, call.actor))) {
        replica->events.called(replica->events.context, &call, wire->tick);
    }
    return true;
}

bool replica_apply_frame(Replica *replica, const WireFrame *frame, Arena *arena)
{
    // Ticks are used as doubles.
    if (frame->tick < replica->world.tick || frame->tick >= UINT64_C(1) << 53) {
        return false;
    }
    replica->world.tick = frame->tick;
    actor_table_prefetch(&replica->table, frame);
    apply_despawns(replica, frame);
    bool valid = details_learn_names(&replica->details, frame->names, frame->n_names) &&
                 apply_appearances(replica, frame) && apply_spawns(replica, frame) &&
                 apply_moves(replica, frame) && apply_poses(replica, frame) &&
                 apply_rides(replica, frame) && apply_details(replica, frame, arena);
    announce(replica);
    for (size_t i = 0; valid && i < frame->n_calls; i++) {
        valid = replica_apply_call(replica, frame->calls[i], false, arena);
    }
    return valid;
}
