// Release 0.1.0 made no walls of the marked tiles outside solid layers, and gave no name to an
// object that had only its template's, or a repeated one. It misread some encodings.

#include "world/tick/upgrade.h"

#include "scene/misreading.h"
#include "scene/node.h"
#include "world/actor/actor.h"
#include "world/actor/lookup.h"
#include "world/ground/world_ground.h"
#include "world/pushing/pushing.h"
#include "world/route/points.h"
#include "world/route/route.h"
#include "world/state/symbols.h"

static bool is_in_wall(const Scene *scene, Vec2 spot)
{
    for (uint32_t i = 0; i < scene->wall_count; i++) {
        const WallChunk *chunk = &scene->walls[i];
        for (uint32_t j = 0; j < chunk->solid_count && box_contains(chunk->bounds, spot); j++) {
            if (outline_contains(&chunk->solids[j], (Vec2){0}, 0, spot)) {
                return true;
            }
        }
    }
    return false;
}

// One that has no way out may be in a wall in any release, and is left as it was saved.
static void free_from_wall(World *world, Slot slot)
{
    const Ground *ground = world_ground(world);
    Vec2 position = actor_position(world, slot), spot;
    if (!ground_is_free(ground, position, 0, slot) && is_in_wall(world->scene, position) &&
        ground_nearest_free(ground, position, actor_at(world, slot)->radius, slot, &spot)) {
        world_check_room(world, slot);
    }
}

static void give_name(World *world, Slot slot, const char *name)
{
    actor_at(world, slot)->name = (ActorName){symbol_intern(world, name), 0};
    lookup_note_name(world, slot);
    point_note_name(world, slot);
}

static void respell(World *world, const Node *node, const char *encoding)
{
    if (node->type == NODE_SCALAR) {
        SceneFile text = {.bytes = node->text, .size = strlen(node->text)};
        symbol_respell(world, misreading_of(&world->scratch, text, encoding).bytes, node->text);
        return;
    }
    for (uint32_t i = 0; i < node->count; i++) {
        if (node->type == NODE_MAP) {
            respell(world, node->keys[i], encoding);
        }
        respell(world, node->items[i], encoding);
    }
}

static void respell_misread_names(World *world)
{
    const Scene *scene = world->scene;
    const char *done = "";
    for (uint32_t i = 0; i < scene->text_file_count; i++) {
        const char *encoding = misreading_encoding(&world->scratch, scene->files[i]);
        if (encoding && strcmp(encoding, done) != 0) {
            for (uint32_t j = 0; j < scene->actors.count; j++) {
                respell(world, scene->actors.items[j]->source, encoding);
            }
            done = encoding;
        }
    }
    if (*done) {
        for (Slot slot = 0; slot < world->actors.count; slot++) {
            point_note_name(world, slot);
        }
        routes_note_names(world);
    }
}

void world_upgrade(World *world)
{
    const Scene *scene = world->scene;
    respell_misread_names(world);
    const char **names = ARENA_NEW(&world->scratch, const char *, scene->definitions.count);
    for (uint32_t i = 0; i < scene->actors.count; i++) {
        names[scene->actors.items[i]->id] = scene->actors.items[i]->name;
    }
    for (Slot slot = 0; slot < world->actors.count; slot++) {
        const Actor *actor = actor_at(world, slot);
        uint32_t id = world->definitions.items[slot];
        if (actor->stage != STAGE_FREE && actor->name.base == NO_SYMBOL &&
            id < scene->definitions.count && names[id]) {
            give_name(world, slot, names[id]);
        }
        if (scene->wall_count > 0 && actor->components & BODY_COMPONENTS) {
            free_from_wall(world, slot);
        }
    }
}
