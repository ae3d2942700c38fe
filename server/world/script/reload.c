// Scripts remember nothing but their kept tables, so a reload is a new runtime, to which those go
// as they do through a save. The world keeps its scene, into which much of it points; only the text
// of each script comes from the edited one.

#include "world/script/reload.h"

#include "world/actor/actor.h"
#include "world/script/constants.h"
#include "world/script/invoke.h"

// Saves refer to a module's constants by number, so all modules load now, and in one order.
Runtime *scripts_load(World *world)
{
    const Scene *scene = world->scene;
    Runtime *runtime = runtime_create(world);
    ScriptFault fault; // reported when an actor first needs the script
    for (uint32_t i = 0; i < scene->definitions.count; i++) {
        if (scene->definitions.items[i]->script) {
            runtime_load(runtime, scene->definitions.items[i]->script, &fault);
        }
    }
    for (uint32_t i = 0; i < scene->order_script_count; i++) {
        runtime_load(runtime, scene->order_scripts[i].file, &fault);
    }
    return runtime;
}

static void change_runtime(World *world)
{
    Scripts *scripts = scripts_of(world);
    Runtime *next = scripts_load(world);
    IntMap constants = {0};
    constants_match(scripts->runtime, next, &constants);
    Bytes kept = {0};
    kept_save_for_edit(script_lua(world), &constants, &kept);
    bool is_sound = kept_restore(runtime_lua(next), &kept, &(Error){0});
    assert(is_sound);
    runtime_destroy(scripts->runtime);
    scripts->runtime = next;
    scripts->is_weighed = false;
    int_map_free(&constants);
    ARRAY_FREE(&kept);
}

// One that was switched off has lost all that it kept, so it begins play again.
static void take_up_script(World *world, Slot slot)
{
    Scripts *scripts = scripts_of(world);
    Script *script = TABLE_GET(&scripts->rows, slot);
    bool was_off = script->is_off;
    script->is_off = false;
    if (actor_at(world, slot)->stage != STAGE_PLAYING) {
        return;
    }
    if (!TABLE_FIND(&scripts->tickers, slot) && script_prepare(world, slot, "tick")) {
        lua_pop(script_lua(world), 2);
        (void)TABLE_ADD(&scripts->tickers, slot);
    }
    if (was_off && script_prepare(world, slot, STEP_NAMES[STEP_BEGIN_PLAY])) {
        script_invoke(world, slot, 0, 0);
    }
}

void scripts_reload_if_due(World *world)
{
    if (!world->next_scripts) {
        return;
    }
    world->edited_scripts = world->next_scripts;
    world->next_scripts = NULL;
    change_runtime(world);
    faults_forget(world);
    Scripts *scripts = scripts_of(world);
    for (uint32_t i = 0, count = scripts->rows.count; i < count; i++) {
        take_up_script(world, scripts->rows.items[i].slot);
    }
    SYSTEMS_CALL(scripts_reloaded, world)
}
