#include "unit/world/rig.h"

enum {
    MOST_FILES = 8
};

static void publish(Rig *rig)
{
    rig->view = world_publish(rig->world);
    for (uint32_t i = 0; i < rig->view->events.count; i++) {
        const Event *event = &rig->view->events.items[i];
        char name[ACTOR_NAME_CAPACITY];
        view_spell_name(rig->view, event->name, name);
        Logged logged = {rig->view->tick,
                         event->type,
                         event->actor,
                         event->other,
                         arena_copy_text(&rig->arena, name),
                         arena_copy_text(&rig->arena, event->text ? event->text : "")};
        ARRAY_PUSH(&rig->log, logged);
    }
}

Rig rig_open(const char *scene, ...)
{
    SceneFile files[MOST_FILES] = {{"test.yaml", scene, strlen(scene)}};
    uint32_t count = 1;
    va_list more;
    va_start(more, scene);
    for (const char *path; count < MOST_FILES && (path = va_arg(more, const char *));) {
        const char *text = va_arg(more, const char *);
        files[count++] = (SceneFile){path, text, strlen(text)};
    }
    va_end(more);

    Problems problems = {0};
    Rig rig = {.scene = strchr(scene, ':') ? scene_load_files(files, count, &problems)
                                           : scene_load(scene, &problems)};
    if (!rig.scene) {
        print_error("%s", problems_describe(&problems));
    }
    problems_free(&problems);
    assert_non_null(rig.scene);

    rig.options = world_default_options(rig.scene);
    rig.options.report_spawns = rig.options.report_lifecycle = true;
    rig.world = world_create(rig.scene, &rig.options);
    publish(&rig);
    return rig;
}

void rig_close(Rig *rig)
{
    world_destroy(rig->world);
    scene_free(rig->scene);
    ARRAY_FREE(&rig->log);
    arena_free(&rig->arena);
}

void rig_run(Rig *rig, uint32_t ticks)
{
    for (uint32_t i = 0; i < ticks; i++) {
        world_step(rig->world, NULL, 0);
        publish(rig);
    }
}

void rig_step(Rig *rig, const Input *inputs, uint32_t count)
{
    world_step(rig->world, inputs, count);
    publish(rig);
}

void rig_input(Rig *rig, Input input)
{
    rig_step(rig, &input, 1);
}

void rig_do(Rig *rig, const char *action)
{
    rig_input(rig, (Input){.type = INPUT_ACTION, .action = action});
}

void rig_call_with_pose(Rig *rig, PlayerId player, ActorId actor, const char *name, Vec2 at,
                        double heading)
{
    Value arguments[] = {value_number(at.x), value_number(at.y), value_number(heading)};
    rig_input(rig, (Input){INPUT_CALL, player, .call = {actor, name, arguments, 3, true}});
}

ActorId rig_join(Rig *rig, PlayerId player, const char *team, bool is_bot)
{
    rig_input(rig, (Input){INPUT_JOIN, player, .join = {.team = team, .is_bot = is_bot}});
    const ViewPlayer *joined = view_find_player(rig->view, player);
    assert_non_null(joined);
    return joined->herder;
}

void rig_shut_down(Rig *rig)
{
    world_shut_down(rig->world);
    publish(rig);
}

void rig_save_and_restore(Rig *rig)
{
    Bytes saved = {0};
    world_save(rig->world, &saved);
    world_destroy(rig->world);
    Error error;
    rig->world = world_restore(rig->scene, &rig->options, saved.items, saved.count, &error);
    ARRAY_FREE(&saved);
    if (!rig->world) {
        fail_msg("%s", error.message);
    }
    publish(rig);
}

Slot rig_find(const Rig *rig, const char *name)
{
    for (Slot slot = 0; slot < rig->view->actors.count; slot++) {
        char spelled[ACTOR_NAME_CAPACITY];
        view_spell_name(rig->view, rig->view->actors.items[slot].name, spelled);
        if (view_id(rig->view, slot) != NO_ACTOR && strcmp(spelled, name) == 0) {
            return slot;
        }
    }
    return NO_SLOT;
}

Slot rig_slot(const Rig *rig, const char *name)
{
    Slot slot = rig_find(rig, name);
    if (slot == NO_SLOT) {
        fail_msg("there is no actor \"%s\"", name);
    }
    return slot;
}

Vec2 rig_position(const Rig *rig, const char *name)
{
    return rig->view->motions.items[rig_slot(rig, name)].position;
}

Value rig_property(const Rig *rig, const char *name, const char *property)
{
    const Value *value = view_find_property(rig->view, rig_slot(rig, name), property);
    assert_non_null(value);
    return *value;
}

static bool matches(const Logged *logged, EventType type, const char *name)
{
    return logged->type == type && (!name || strcmp(logged->name, name) == 0);
}

uint32_t rig_count(const Rig *rig, EventType type, const char *name)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < rig->log.count; i++) {
        count += matches(&rig->log.items[i], type, name);
    }
    return count;
}

Logged rig_event(const Rig *rig, EventType type, const char *name, uint32_t nth)
{
    for (uint32_t i = 0, passed = 0; i < rig->log.count; i++) {
        if (matches(&rig->log.items[i], type, name) && passed++ == nth) {
            return rig->log.items[i];
        }
    }
    fail_msg("there is no %s number %u", EVENT_SPELLINGS[type].name, nth);
    return (Logged){.name = "", .text = ""};
}

const char *rig_texts(Rig *rig, EventType type, const char *name)
{
    Bytes joined = {0};
    for (uint32_t i = 0; i < rig->log.count; i++) {
        if (matches(&rig->log.items[i], type, name)) {
            bytes_append(&joined, " ", joined.count > 0);
            bytes_append(&joined, rig->log.items[i].text, strlen(rig->log.items[i].text));
        }
    }
    bytes_append(&joined, "", 1);
    const char *text = arena_copy(&rig->arena, joined.items, joined.count);
    ARRAY_FREE(&joined);
    return text;
}

void rig_run_beside_restored(Rig *rig, uint32_t ticks)
{
    for (uint32_t i = 0; i < ticks; i++) {
        Bytes saved = {0};
        Error error;
        world_save(rig->world, &saved);
        World *twin = world_restore(rig->scene, &rig->options, saved.items, saved.count, &error);
        assert_string_equal(twin ? "" : error.message, "");
        world_publish(twin);
        world_step(twin, NULL, 0);
        rig_run(rig, 1);
        assert_int_equal(world_hash(twin), world_hash(rig->world));
        world_destroy(twin);
        ARRAY_FREE(&saved);
    }
}
