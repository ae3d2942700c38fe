#include "unit/net/stage.h"

#include "base/memory.h"
#include "base/text.h"
#include "geometry/trig.h"
#include "motion/herder.h"

Stage *stage_create(Vec2 size)
{
    Stage *stage = MEMORY_NEW(Stage);
    stage->view = (View){.scene_serial = 1, .scene_name = "Stage", .size = size};
    stage->view.standing.team_count = 1;
    stage->start = vec2_scale(size, 0.5f);
    ARRAY_RESIZE(&stage->view.details, 1);
    ARRAY_PUSH(&stage->view.symbols, "");
    return stage;
}

void stage_destroy(Stage *stage)
{
    for (uint32_t i = 0; i < stage->actors.count; i++) {
        ARRAY_FREE(&stage->actors.items[i].properties);
    }
    View *view = &stage->view;
    ARRAY_FREE(&view->actors);
    ARRAY_FREE(&view->motions);
    ARRAY_FREE(&view->headings);
    ARRAY_FREE(&view->details);
    ARRAY_FREE(&view->symbols);
    ARRAY_FREE(&view->players);
    ARRAY_FREE(&view->despawns);
    ARRAY_FREE(&view->changes);
    ARRAY_FREE(&view->calls);
    ARRAY_FREE(&stage->actors);
    ARRAY_FREE(&stage->free_slots);
    ARRAY_FREE(&stage->solid);
    ARRAY_FREE(&stage->heard);
    arena_free(&stage->arena);
    free(stage);
}

static ViewDetail *detail_of(Stage *stage, ActorId id)
{
    return &stage->view.details.items[id_slot(id) + 1];
}

void stage_mark(Stage *stage, ActorId id, uint32_t changes)
{
    StageActor *actor = &stage->actors.items[id_slot(id)];
    if (actor->change == 0) {
        ARRAY_PUSH(&stage->view.changes, (ViewChange){.slot = id_slot(id)});
        actor->change = stage->view.changes.count;
    }
    stage->view.changes.items[actor->change - 1].changes |= changes;
}

ViewActor *stage_edit(Stage *stage, ActorId id)
{
    stage_mark(stage, id, CHANGE_APPEARANCE);
    return &stage->view.actors.items[id_slot(id)];
}

Motion *stage_motion(Stage *stage, ActorId id)
{
    return &stage->view.motions.items[id_slot(id)];
}

Symbol stage_symbol(Stage *stage, const char *text)
{
    for (Symbol symbol = 0; symbol < stage->view.symbols.count; symbol++) {
        if (strcmp(stage->view.symbols.items[symbol], text) == 0) {
            return symbol;
        }
    }
    ARRAY_PUSH(&stage->view.symbols, arena_copy_text(&stage->arena, text));
    return stage->view.symbols.count - 1;
}

ActorId stage_spawn(Stage *stage, Vec2 position)
{
    View *view = &stage->view;
    Slot slot = view->actors.count;
    if (stage->free_slots.count > 0) {
        slot = stage->free_slots.items[--stage->free_slots.count];
    } else {
        ARRAY_RESIZE(&stage->actors, slot + 1);
        ARRAY_RESIZE(&view->actors, slot + 1);
        ARRAY_RESIZE(&view->motions, slot + 1);
        ARRAY_RESIZE(&view->headings, slot + 1);
        ARRAY_RESIZE(&view->details, slot + 2);
    }
    StageActor *actor = &stage->actors.items[slot];
    actor->properties.count = 0;
    actor->turn_per_s = 0;
    actor->steer = (Steer){0};
    view->actors.items[slot] = (ViewActor){.generation = ++actor->last_generation,
                                           .detail = slot + 1,
                                           .kind = stage_symbol(stage, "sheep"),
                                           .radius = 50,
                                           .max_speed = 600,
                                           .neighbour_radius = 750,
                                           .cull_distance = 5000,
                                           .update_rate = 30,
                                           .min_update_rate = 2,
                                           .priority = 1,
                                           .components = COMPONENT_BIT(COMPONENT_FLOCK),
                                           .look = LOOK_SHEEP};
    view->motions.items[slot] = (Motion){.position = position};
    view->headings.items[slot] = 0;
    view->details.items[slot + 1] = (ViewDetail){0};
    view->actor_count++;
    stage_mark(stage, view_id(view, slot), CHANGE_SPAWNED);
    return view_id(view, slot);
}

void stage_despawn(Stage *stage, ActorId id, EndReason reason)
{
    View *view = &stage->view;
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        if (view_id(view, slot) != NO_ACTOR && view_detail(view, slot)->parent == id) {
            stage_attach(stage, view_id(view, slot), NO_ACTOR, (Vec2){0, 0}, 0);
        }
    }
    view->actors.items[id_slot(id)] = (ViewActor){0};
    view->actor_count--;
    ARRAY_PUSH(&view->despawns, (ViewDespawn){id, reason});
    ARRAY_PUSH(&stage->free_slots, id_slot(id));
}

static Value keep(Stage *stage, Value value)
{
    return value.type == VALUE_TEXT ? value_text(arena_copy_text(&stage->arena, value.text))
                                    : value;
}

void stage_set(Stage *stage, ActorId id, const char *name, Value value)
{
    StageActor *actor = &stage->actors.items[id_slot(id)];
    Symbol symbol = stage_symbol(stage, name);
    uint32_t at = 0;
    while (at < actor->properties.count && actor->properties.items[at].name != symbol) {
        at++;
    }
    if (at == actor->properties.count) {
        ARRAY_RESIZE(&actor->properties, at + 1);
    }
    actor->properties.items[at] = (ViewProperty){.name = symbol,
                                                 .owner_only = strncmp(name, "secret", 6) == 0,
                                                 .is_shown = strchr(name, '.') != NULL,
                                                 .value = keep(stage, value)};
    detail_of(stage, id)->properties = actor->properties.items;
    detail_of(stage, id)->property_count = actor->properties.count;
    stage_mark(stage, id, CHANGE_PROPERTIES);
}

void stage_set_owner(Stage *stage, ActorId id, PlayerId owner)
{
    detail_of(stage, id)->owner = owner;
    stage_mark(stage, id, CHANGE_OWNER);
}

void stage_set_outline(Stage *stage, ActorId id, uint32_t corners, float radius)
{
    Vec2 *points = ARENA_NEW(&stage->arena, Vec2, corners);
    for (uint32_t i = 0; i < corners; i++) {
        points[i] = vec2_scale(trig_direction(360.0f * (float)i / (float)corners), radius);
    }
    detail_of(stage, id)->outline =
        (Outline){.points = points, .count = corners, .aligned = true, .solid = true};
    stage_edit(stage, id)->components = COMPONENT_BIT(COMPONENT_OBSTACLE);
    stage_mark(stage, id, CHANGE_OUTLINE);
}

bool stage_attach(Stage *stage, ActorId child, ActorId parent, Vec2 offset, float heading)
{
    for (ActorId above = parent; above != NO_ACTOR; above = detail_of(stage, above)->parent) {
        if (above == child) {
            return false;
        }
    }
    ViewDetail *detail = detail_of(stage, child);
    detail->parent = parent;
    detail->offset = offset;
    detail->offset_heading = heading;
    stage_motion(stage, child)->velocity = (Vec2){0, 0};
    stage_mark(stage, child, CHANGE_ATTACHMENT);
    return true;
}

void stage_teleport(Stage *stage, ActorId id, Vec2 position)
{
    stage_motion(stage, id)->position = position;
    stage_mark(stage, id, CHANGE_TELEPORTED);
}

void stage_call(Stage *stage, ActorId id, Value value, bool reliable, bool to_owner)
{
    value = keep(stage, value);
    Call call = {id, "note", arena_copy(&stage->arena, &value, sizeof value), 1, reliable};
    ARRAY_PUSH(&stage->view.calls, (ViewCall){call, to_owner});
}

static void join(Stage *stage, const Input *input)
{
    ActorId id = stage_spawn(stage, stage->start);
    ViewActor *herder = stage_edit(stage, id);
    herder->kind = stage_symbol(stage, "herder");
    herder->components = COMPONENT_BIT(COMPONENT_HERDER);
    herder->max_speed = 900;
    stage_set_owner(stage, id, input->player);
    stage_set(stage, id, "herder.name", value_text(input->join.name ? input->join.name : ""));
    ViewPlayer player = {.id = input->player, .herder = id};
    text_copy(player.name, sizeof player.name, input->join.name ? input->join.name : "");
    ARRAY_PUSH(&stage->view.players, player);
}

static void apply(Stage *stage, const Input *input)
{
    View *view = &stage->view;
    ViewPlayer *player = (ViewPlayer *)view_find_player(view, input->player);
    if (input->type == INPUT_JOIN) {
        join(stage, input);
    } else if (input->type == INPUT_STEER) {
        stage->actors.items[id_slot(player->herder)].steer = input->steer;
    } else if (input->type == INPUT_LEAVE) {
        stage_despawn(stage, player->herder, END_DESTROYED);
        ARRAY_REMOVE(&view->players, player - view->players.items);
    } else if (input->type == INPUT_CALL) {
        Call call = input->call;
        Value *arguments = ARENA_NEW(&stage->arena, Value, call.argument_count);
        for (uint32_t i = 0; i < call.argument_count; i++) {
            arguments[i] = keep(stage, call.arguments[i]);
        }
        call.name = arena_copy_text(&stage->arena, call.name);
        call.arguments = arguments;
        ARRAY_PUSH(&stage->heard, call);
    }
}

static void move(Stage *stage, Slot slot)
{
    View *view = &stage->view;
    const ViewActor *actor = &view->actors.items[slot];
    Motion *motion = &view->motions.items[slot];
    if (actor->components & COMPONENT_BIT(COMPONENT_HERDER)) {
        Barriers barriers = {view->size, stage->solid.items, stage->solid.count};
        *motion = herder_step(*motion, stage->actors.items[slot].steer, actor->radius,
                              actor->max_speed, &barriers);
        return;
    }
    float turn = stage->actors.items[slot].turn_per_s * TICK_SECONDS;
    if (turn != 0) {
        view->headings.items[slot] = trig_wrap_degrees(view->headings.items[slot] + turn);
        motion->velocity = vec2_rotate(motion->velocity, trig_direction(turn));
    }
    Vec2 next = vec2_add_scaled(motion->position, motion->velocity, TICK_SECONDS);
    motion->velocity.x *= next.x < 0 || next.x > view->size.x ? -1 : 1;
    motion->velocity.y *= next.y < 0 || next.y > view->size.y ? -1 : 1;
    motion->position = vec2_add_scaled(motion->position, motion->velocity, TICK_SECONDS);
}

static void carry(View *view, Slot slot)
{
    const ViewDetail *detail = view_detail(view, slot);
    if (detail->parent == NO_ACTOR) {
        return;
    }
    Slot parent = id_slot(detail->parent);
    carry(view, parent);
    float heading = view->headings.items[parent];
    view->motions.items[slot].position = vec2_add(
        view->motions.items[parent].position, vec2_rotate(detail->offset, trig_direction(heading)));
    view->headings.items[slot] = trig_wrap_degrees(heading + detail->offset_heading);
}

void stage_step(Stage *stage, const Input *inputs, uint32_t input_count)
{
    View *view = &stage->view;
    view->tick++;
    for (uint32_t i = 0; i < input_count; i++) {
        apply(stage, &inputs[i]);
    }
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        if (view->actors.items[slot].generation != 0) {
            move(stage, slot);
        }
    }
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        carry(view, slot);
    }
}

void stage_clear(Stage *stage)
{
    View *view = &stage->view;
    for (uint32_t i = 0; i < view->changes.count; i++) {
        stage->actors.items[view->changes.items[i].slot].change = 0;
    }
    view->despawns.count = view->changes.count = view->calls.count = 0;
}
