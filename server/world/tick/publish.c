// The view is a copy, so that it can be read while the world steps on. Motion is copied whole each
// tick; all else only for the actors that changed.

#include "world/tick/publish.h"

#include "base/memory.h"
#include "world/actor/actor.h"
#include "world/actor/details.h"
#include "world/attachment/attachments.h"
#include "world/flock/flock.h"

// What one ViewDetail points to.
typedef struct DetailStore {
    ARRAY(ViewProperty) properties;
    Bytes texts;
    ARRAY(Symbol) tags;
    ARRAY(Vec2) points;
} DetailStore;

struct Publisher {
    View view;
    ARRAY(DetailStore) stores;
    ARRAY(uint32_t) free_details;
    Arena arena; // what the view's events and calls point to
};

Publisher *publisher_create(void)
{
    Publisher *publisher = MEMORY_NEW(Publisher);
    ARRAY_RESIZE(&publisher->view.details, 1);
    ARRAY_RESIZE(&publisher->stores, 1);
    return publisher;
}

void publisher_destroy(Publisher *publisher, Pending *pending)
{
    for (uint32_t i = 0; i < publisher->stores.count; i++) {
        DetailStore *store = &publisher->stores.items[i];
        free(store->properties.items);
        free(store->texts.items);
        free(store->tags.items);
        free(store->points.items);
    }
    View *view = &publisher->view;
    void *buffers[] = {view->actors.items,      view->motions.items,
                       view->headings.items,    view->details.items,
                       view->symbols.items,     view->symbol_serials.items,
                       view->players.items,     view->despawns.items,
                       view->changes.items,     view->calls.items,
                       view->events.items,      view->readings.items,
                       publisher->stores.items, publisher->free_details.items,
                       pending->changes.items,  pending->changed.items,
                       pending->despawns.items, pending->calls.items,
                       pending->events.items,   pending->outcomes.items,
                       view->outcomes.items};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        free(buffers[i]);
    }
    int_map_free(&view->reused_symbols);
    arena_free(&publisher->arena);
    arena_free(&pending->arena);
    free(publisher);
}

static void copy_properties(const World *world, Slot slot, DetailStore *store)
{
    ARRAY_RESIZE(&store->properties, property_count(world, slot));
    store->texts.count = 0;
    for (uint32_t i = 0; i < store->properties.count; i++) {
        Value value = (store->properties.items[i] = property_at(world, slot, i)).value;
        if (value.type == VALUE_TEXT) {
            bytes_append(&store->texts, value.text, strlen(value.text) + 1);
        }
    }
    // Only now that the texts have stopped moving can they be pointed to.
    const char *text = (const char *)store->texts.items;
    for (uint32_t i = 0; i < store->properties.count; i++) {
        Value *value = &store->properties.items[i].value;
        if (value->type == VALUE_TEXT) {
            size_t size = strlen(value->text) + 1;
            value->text = text;
            text += size;
        }
    }
}

static void copy_tags(const World *world, Slot slot, DetailStore *store)
{
    uint32_t count;
    const Symbol *tags = actor_tags(world, slot, &count);
    store->tags.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        ARRAY_PUSH(&store->tags, tags[i]);
    }
}

static uint32_t take_detail(Publisher *publisher)
{
    if (publisher->free_details.count > 0) {
        return publisher->free_details.items[--publisher->free_details.count];
    }
    ARRAY_RESIZE(&publisher->stores, publisher->stores.count + 1);
    ARRAY_RESIZE(&publisher->view.details, publisher->stores.count);
    return publisher->stores.count - 1;
}

// Returns the detail's index, which is `index` unless that was the shared empty one.
static uint32_t copy_detail(World *world, Slot slot, uint32_t index, uint32_t changes)
{
    Publisher *publisher = world->publisher;
    if (index == 0) {
        if (!details_exist(world, slot) && attachment_parent(world, slot) == NO_SLOT) {
            return 0;
        }
        index = take_detail(publisher);
        changes = CHANGE_SPAWNED;
    }
    DetailStore *store = &publisher->stores.items[index];
    Outline outline = actor_outline(world, slot);
    if (changes & (CHANGE_SPAWNED | CHANGE_PROPERTIES)) {
        copy_properties(world, slot, store);
    }
    if (changes & (CHANGE_SPAWNED | CHANGE_OUTLINE) && outline.count > 0) {
        ARRAY_RESIZE(&store->points, outline.count);
        memcpy(store->points.items, outline.points, outline.count * sizeof(Vec2));
    }
    outline.points = store->points.items;
    if (changes & (CHANGE_SPAWNED | CHANGE_BY_ACTION)) {
        copy_tags(world, slot, store);
    }

    ViewDetail *detail = &publisher->view.details.items[index];
    *detail = (ViewDetail){.owner = actor_owner(world, slot),
                           .outline = outline,
                           .properties = store->properties.items,
                           .property_count = store->properties.count,
                           .tag_count = store->tags.count,
                           .tags = store->tags.items};
    attachment_describe(world, slot, detail);
    return index;
}

// An edit to pictures alone leaves the world as it is, and its scene with the same definitions.
static const Scene *newest_scene(const World *world)
{
    return world->edited_scripts ? world->edited_scripts : world->scene;
}

// An actor that was placed as a map's tile is shown as that, until it is given another look.
static uint8_t shown_look(World *world, Slot slot)
{
    const ActorDef *def = actor_def(world, slot);
    ActorList newest = newest_scene(world)->definitions;
    uint8_t tile = (def->id < newest.count ? newest.items[def->id] : def)->tile_look;
    uint8_t look = actor_at(world, slot)->look;
    return tile && look == def->look ? tile : look;
}

static void note_new_tiles(World *world, const View *view)
{
    for (Slot slot = 0; slot < view->actors.count && slot < world->actors.count; slot++) {
        if (actor_at(world, slot)->stage == STAGE_PLAYING &&
            view->actors.items[slot].look != shown_look(world, slot)) {
            actor_note_change(world, slot, CHANGE_APPEARANCE | CHANGE_FORCED);
        }
    }
}

static void copy_actor(World *world, Slot slot, uint32_t changes)
{
    View *view = &world->publisher->view;
    const Actor *actor = actor_at(world, slot);
    const NetDef *net = &actor_def(world, slot)->net;
    view->actor_count += view->actors.items[slot].generation == 0;
    view->actors.items[slot] = (ViewActor){
        .generation = actor->generation,
        .detail = copy_detail(world, slot, view->actors.items[slot].detail, changes),
        .name = actor->name,
        .kind = actor->kind,
        .colour = actor->colour,
        .radius = actor->radius,
        .max_speed = actor->max_speed,
        .neighbour_radius = flock_neighbour_radius(world, slot),
        .cull_distance = net->cull_distance,
        .update_rate = net->update_rate,
        .min_update_rate = net->min_update_rate,
        .priority = net->priority,
        .components = actor->components,
        .look = shown_look(world, slot),
        .hidden = actor->hidden,
        .always_relevant = net->always_relevant,
        .owner_only = net->owner_only,
        .dormant = net->dormant,
    };
}

static void publish_despawns(Publisher *publisher, Pending *pending)
{
    View *view = &publisher->view;
    view->despawns.count = 0;
    for (uint32_t i = 0; i < pending->despawns.count; i++) {
        ViewDespawn despawn = pending->despawns.items[i];
        // One that came and went between two views was never seen.
        if (view_has_actor(view, despawn.id)) {
            ViewActor *actor = &view->actors.items[id_slot(despawn.id)];
            if (actor->detail) {
                ARRAY_PUSH(&publisher->free_details, actor->detail);
            }
            *actor = (ViewActor){0};
            view->actor_count--;
            ARRAY_PUSH(&view->despawns, despawn);
        }
    }
    pending->despawns.count = 0;
}

static void publish_actors(World *world)
{
    View *view = &world->publisher->view;
    Pending *pending = &world->pending;
    uint32_t count = world->actors.count;
    ARRAY_RESIZE(&view->actors, count);
    ARRAY_RESIZE(&view->motions, count);
    ARRAY_RESIZE(&view->headings, count);
    if (count > 0) {
        memcpy(view->motions.items, world->motions.items, count * sizeof(Motion));
        memcpy(view->headings.items, world->headings.items, count * sizeof(float));
    }

    view->changes.count = 0;
    for (uint32_t i = 0; i < pending->changed.count; i++) {
        Slot slot = pending->changed.items[i];
        ViewChange change = {slot, pending->changes.items[slot]};
        pending->changes.items[slot] = 0;
        if (actor_at(world, slot)->stage == STAGE_PLAYING) {
            copy_actor(world, slot, change.changes);
            ARRAY_PUSH(&view->changes, change);
        }
    }
    pending->changed.count = 0;
}

static void publish_events_and_calls(Publisher *publisher, Pending *pending)
{
    View *view = &publisher->view;
    view->events.count = view->calls.count = 0;
    for (uint32_t i = 0; i < pending->events.count; i++) {
        Event event = pending->events.items[i];
        if (event.type != EVENT_HERDER_JOIN && event.type != EVENT_HERDER_LEAVE) {
            ARRAY_PUSH(&view->events, event);
        }
    }
    for (uint32_t i = 0; i < pending->calls.count; i++) {
        ARRAY_PUSH(&view->calls, pending->calls.items[i]);
    }
    view->outcomes.count = 0;
    for (uint32_t i = 0; i < pending->outcomes.count; i++) {
        ARRAY_PUSH(&view->outcomes, pending->outcomes.items[i]);
    }
    pending->outcomes.count = 0;
    pending->events.count = pending->events_heard = pending->calls.count = 0;

    Arena spent = publisher->arena;
    publisher->arena = pending->arena;
    pending->arena = spent;
    arena_reset(&pending->arena);
}

const View *world_publish(World *world)
{
    View *view = &world->publisher->view;
    view->tick = world->tick;
    view->scene_serial += world->pending.scene_was_replaced;
    world->pending.scene_was_replaced = false;
    view->scene_name = world->scene->name;
    view->size = world->scene->size;
    view->walls = world->scene->walls;
    view->wall_count = world->scene->wall_count;
    const Scene *newest = newest_scene(world);
    if (view->art_digest != newest->art_digest) {
        note_new_tiles(world, view);
    }
    view->art = newest->art;
    view->art_digest = newest->art_digest;
    view->standing = world->standing;
    view->seats = world->scene->game.seats;
    view->totals = world->totals;
    view->readings.count = 0;

    publish_despawns(world->publisher, &world->pending);
    publish_actors(world);
    publish_events_and_calls(world->publisher, &world->pending);
    SYSTEMS_CALL(publish, world, view)
    return view;
}
