#include "world/script/invoke.h"

#include "world/actor/actor.h"
#include "world/actor/timers.h"
#include "world/script/faults.h"
#include "world/script/values.h"

// Looking through all that a script keeps is too slow to do after every call.
enum {
    AUDIT_TICKS = TICKS_PER_SECOND
};

Runtime *script_runtime(const World *world)
{
    return scripts_of(world)->runtime;
}

lua_State *script_lua(const World *world)
{
    return runtime_lua(script_runtime(world));
}

static Script *script_at(World *world, Slot slot)
{
    return TABLE_FIND(&scripts_of(world)->rows, slot);
}

// Reports the fault, and drops all that the script keeps.
static void switch_off(World *world, Slot slot, const ScriptFault *fault)
{
    Script *script = script_at(world, slot);
    if (!script->is_off) {
        script->is_off = true;
        fault_report_switch_off(world, slot, fault, "script");
    }
    if (actor_is_referee(world, slot)) { // it goes with the round, and the next has a new one
        world->lifecycle.referee = NO_ACTOR;
    }
    lua_State *lua = script_lua(world);
    kept_drop(lua, KEPT_SELF, slot);
    kept_drop(lua, KEPT_TIMERS, slot);
}

// What one actor's script, or its order, keeps.
typedef struct MemoryUse {
    Slot slot;
    bool is_order;
    const SceneFile *file;
    size_t bytes;
} MemoryUse;

typedef struct FileTotal {
    const SceneFile *file;
    size_t bytes;
    uint32_t next; // none of its entries that are left comes before this one
} FileTotal;

typedef struct MemoryReport {
    ARRAY(MemoryUse) uses; // the largest first
    ARRAY(FileTotal) files;
    size_t bytes;
} MemoryReport;

static void add_use(MemoryReport *report, MemoryUse use)
{
    if (use.bytes == 0) {
        return;
    }
    uint32_t i = 0;
    while (i < report->files.count && report->files.items[i].file != use.file) {
        i++;
    }
    if (i == report->files.count) {
        ARRAY_PUSH(&report->files, (FileTotal){.file = use.file});
    }
    report->files.items[i].bytes += use.bytes;
    report->bytes += use.bytes;
    ARRAY_PUSH(&report->uses, use);
}

static int compare_uses(const void *first, const void *second)
{
    const MemoryUse *a = first;
    const MemoryUse *b = second;
    if (a->bytes != b->bytes) {
        return a->bytes > b->bytes ? -1 : 1;
    }
    return a->slot != b->slot ? (a->slot < b->slot ? -1 : 1) : a->is_order - b->is_order;
}

static MemoryReport measure_memory(World *world)
{
    lua_State *lua = script_lua(world);
    MemoryReport report = {0};
    lua_newtable(lua);
    int seen = lua_gettop(lua);
    for (Slot slot = 0; slot < world->actors.count; slot++) {
        if (actor_has(world, slot, COMPONENT_SCRIPT)) {
            size_t bytes = kept_size(lua, KEPT_SELF, slot, seen);
            bytes += kept_size(lua, KEPT_TIMERS, slot, seen);
            add_use(&report, (MemoryUse){slot, false, actor_def(world, slot)->script, bytes});
        }
        const SceneFile *order = world->systems[COMPONENT_ROUTE]->order_file(world, slot);
        if (order) {
            add_use(&report,
                    (MemoryUse){slot, true, order, kept_size(lua, KEPT_ORDER, slot, seen)});
        }
    }
    lua_pop(lua, 1);
    if (report.uses.count > 0) {
        qsort(report.uses.items, report.uses.count, sizeof(MemoryUse), compare_uses);
    }
    return report;
}

// The script that happens to ask when memory is full is seldom the one that filled it. So blame
// goes to the file whose actors keep the most between them, and there to the actor that keeps the
// most. A thousand sheep that each leak a little are then found before a referee with one large
// table.
static void switch_off_worst(World *world, MemoryReport *report)
{
    assert(report->files.count > 0);
    FileTotal *worst = report->files.items;
    for (uint32_t i = 1; i < report->files.count; i++) {
        worst = report->files.items[i].bytes > worst->bytes ? &report->files.items[i] : worst;
    }
    while (report->uses.items[worst->next].file != worst->file) {
        worst->next++;
    }
    MemoryUse use = report->uses.items[worst->next++];
    worst->bytes -= use.bytes;
    report->bytes -= use.bytes;

    ScriptFault fault = {.place = {use.file->path, 1, 1}, .is_runaway = true};
    error_set(&fault.cause,
              "it keeps too much memory: all scripts share %d MiB, and this file's actors keep "
              "the most",
              LIMIT_SCRIPT_BYTES >> 20);
    if (use.is_order) {
        fault_report_switch_off(world, use.slot, &fault, "order");
        kept_drop(script_lua(world), KEPT_ORDER, use.slot);
    } else {
        switch_off(world, use.slot, &fault);
    }
}

// Until what is kept weighs no more than so many bytes, and no more than this share of its weight.
static void reduce_memory(World *world, double most_bytes, double share)
{
    MemoryReport report = measure_memory(world);
    most_bytes = fmin(most_bytes, share * (double)report.bytes);
    while ((double)report.bytes > most_bytes) {
        switch_off_worst(world, &report);
    }
    ARRAY_FREE(&report.uses);
    ARRAY_FREE(&report.files);
}

void scripts_review_memory(World *world)
{
    Scripts *scripts = scripts_of(world);
    if (world->tick % TICKS_PER_SECOND != 0 || scripts->is_weighed) {
        return;
    }
    // What Lua holds differs after a restore, so it may only save time, and never decide.
    size_t harmless = (size_t)(LIMIT_SCRIPT_BYTES / kept_most_size_a_byte(script_lua(world)));
    if (runtime_bytes_held(scripts->runtime, harmless) > harmless) {
        reduce_memory(world, LIMIT_SCRIPT_BYTES, 1);
    }
    scripts->is_weighed = true;
}

void scripts_check_memory(World *world)
{
    scripts_of(world)->is_weighed = false;
    size_t held = runtime_bytes_held(script_runtime(world), SCRIPT_BYTES_BETWEEN_CALLS);
    if (held > SCRIPT_BYTES_BETWEEN_CALLS) {
        reduce_memory(world, LIMIT_SCRIPT_BYTES, (double)LIMIT_SCRIPT_BYTES / (double)held);
    }
}

const Module *script_module(World *world, Slot slot)
{
    const Script *script = script_at(world, slot);
    if (!script || script->is_off) {
        return NULL;
    }
    ScriptFault fault;
    const Module *module =
        runtime_load(script_runtime(world), actor_def(world, slot)->script, &fault);
    if (!module) {
        switch_off(world, slot, &fault);
    }
    return module;
}

bool script_prepare(World *world, Slot slot, const char *function)
{
    const Module *module = script_module(world, slot);
    if (!module) {
        return false;
    }
    lua_State *lua = script_lua(world);
    if (module_push_field(module, function) != LUA_TFUNCTION) {
        lua_pop(lua, 1);
        return false;
    }
    handle_push(lua, actor_id(world, slot));
    return true;
}

bool script_invoke(World *world, Slot slot, int argument_count, int result_count)
{
    const Module *module = script_module(world, slot);
    // The call gets a stream of its own, since the row may move, or be called again, meanwhile.
    Random random = {random_next(&script_at(world, slot)->random)};
    ScriptFault fault;
    ActorId caller = scripts_of(world)->running;
    scripts_of(world)->running = actor_id(world, slot);
    bool succeeded = runtime_call(module, 1 + argument_count, result_count, &random, &fault);
    scripts_of(world)->running = caller;
    if (!succeeded) {
        (fault.is_runaway ? switch_off : fault_report)(world, slot, &fault);
    }
    scripts_check_memory(world);
    Script *script = script_at(world, slot);
    if (!script->audit_is_due) {
        script->audit_is_due = true;
        timer_set(world, AUDIT_TICKS, COMPONENT_SCRIPT, actor_id(world, slot), TIMER_AUDIT);
    }
    return succeeded;
}

bool script_audit_kept(World *world, KeptKind kind, Slot slot, uint32_t *line)
{
    Scripts *scripts = scripts_of(world);
    scripts->may_keep_lazy_lists |= kind == KEPT_ORDER;
    return kept_audit(script_lua(world), kind, slot, &scripts->digest, line);
}

void script_audit(World *world, Slot slot)
{
    script_at(world, slot)->audit_is_due = false;
    ScriptFault fault = {.place = {actor_def(world, slot)->script->path, 1, 1},
                         .cause = {NOT_PLAIN_MESSAGE}};
    bool is_plain = script_audit_kept(world, KEPT_SELF, slot, &fault.place.line);
    is_plain &= script_audit_kept(world, KEPT_TIMERS, slot, &fault.place.line);
    if (!is_plain) {
        fault_report(world, slot, &fault);
    }
}

int script_call(lua_State *lua, World *world, Slot slot)
{
    const char *function = value_check_name(lua, 2);
    int argument_count = lua_gettop(lua) - 2;
    if (!script_module(world, slot)) {
        return 0;
    }
    if (!script_prepare(world, slot, function)) {
        return luaL_error(lua, "that actor's script has no function \"%s\"", function);
    }
    lua_rotate(lua, 3, 2);
    return script_invoke(world, slot, argument_count, 1) ? 1 : 0;
}
