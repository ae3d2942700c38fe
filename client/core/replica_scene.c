// The part of the replica that is not actors: the scene, its walls and the standing.

#include "common/text.h"
#include "core/replica_state.h"

static bool is_side(float cm)
{
    return cm > 0 && cm <= LIMIT_WORLD_SIDE_CM;
}

bool replica_apply_scene(Replica *replica, const WireScene *scene)
{
    if (!is_side(scene->width) || !is_side(scene->height) ||
        !codec_is_text(scene->name, LIMIT_TEXT_BYTES)) {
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
        if (!codec_is_text(wire->teams[i]->name, LIMIT_NAME_BYTES)) {
            return false;
        }
        text_copy(standing.teams[i].name, sizeof standing.teams[i].name, wire->teams[i]->name);
        standing.teams[i].score = wire->teams[i]->score;
    }
    replica->world.standing = standing;
    return true;
}

void replica_gather_edges(const Replica *replica, Box box, double tick, Edges *edges)
{
    for (uint32_t i = 0; i < replica->walls.count; i++) {
        const WallChunk *chunk = &replica->walls.items[i];
        uint32_t edge_count = box_overlaps(chunk->bounds, box) ? chunk->edge_count : 0;
        for (uint32_t j = 0; j < edge_count; j++) {
            if (box_overlaps(edge_bounds(chunk->edges[j]), box)) {
                ARRAY_PUSH(edges, chunk->edges[j]);
            }
        }
    }
    for (uint32_t i = 0; i < replica->outlined.count; i++) {
        const Actor *actor = replica->outlined.items[i];
        const ActorDetails *details = actor->details;
        if (!details->outline.solid) {
            continue;
        }
        Sample at = replica_sample(replica, &actor->face, tick);
        if (box_contains(box_grow(box, details->outline_radius), at.position)) {
            outline_append_edges(&details->outline, at.position, at.heading, edges);
        }
    }
}
