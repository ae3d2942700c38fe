// The script that happens to ask when memory is full is seldom the one that filled it. So blame
// goes to the file whose actors keep the most between them, and there to the actor that keeps the
// most. A thousand sheep that each leak a little are then found before a referee with one large
// table.

#include "world/script/hoards.h"

#include "world/actor/actor.h"
#include "world/script/faults.h"
#include "world/script/invoke.h"
#include "world/script/kept.h"

// What one actor's script, or its order, keeps.
typedef struct Hoard {
    Slot slot;
    bool is_order;
    const SceneFile *file;
    size_t bytes;
} Hoard;

typedef struct FileTotal {
    const SceneFile *file;
    size_t bytes;
    uint32_t next; // none of its hoards that are left comes before this one
} FileTotal;

typedef struct Census {
    ARRAY(Hoard) hoards; // the largest first
    ARRAY(FileTotal) files;
    size_t bytes;
} Census;

static void count_hoard(Census *census, Hoard hoard)
{
    if (hoard.bytes == 0) {
        return;
    }
    uint32_t i = 0;
    while (i < census->files.count && census->files.items[i].file != hoard.file) {
        i++;
    }
    if (i == census->files.count) {
        ARRAY_PUSH(&census->files, (FileTotal){.file = hoard.file});
    }
    census->files.items[i].bytes += hoard.bytes;
    census->bytes += hoard.bytes;
    ARRAY_PUSH(&census->hoards, hoard);
}

static int compare_hoards(const void *first, const void *second)
{
    const Hoard *a = first;
    const Hoard *b = second;
    if (a->bytes != b->bytes) {
        return a->bytes > b->bytes ? -1 : 1;
    }
    return a->slot != b->slot ? (a->slot < b->slot ? -1 : 1) : a->is_order - b->is_order;
}

static Census take_census(World *world)
{
    lua_State *lua = script_lua(world);
    Census census = {0};
    lua_newtable(lua);
    int seen = lua_gettop(lua);
    for (Slot slot = 0; slot < world->actors.count; slot++) {
        if (actor_has(world, slot, COMPONENT_SCRIPT)) {
            size_t bytes = kept_weigh(lua, KEEPER_SELF, slot, seen);
            bytes += kept_weigh(lua, KEEPER_TIMERS, slot, seen);
            count_hoard(&census, (Hoard){slot, false, actor_def(world, slot)->script, bytes});
        }
        const SceneFile *order = world->systems[COMPONENT_ROUTE]->order_file(world, slot);
        if (order) {
            count_hoard(&census,
                        (Hoard){slot, true, order, kept_weigh(lua, KEEPER_ORDER, slot, seen)});
        }
    }
    lua_pop(lua, 1);
    if (census.hoards.count > 0) {
        qsort(census.hoards.items, census.hoards.count, sizeof(Hoard), compare_hoards);
    }
    return census;
}

static void switch_off_worst(World *world, Census *census)
{
    assert(census->files.count > 0);
    FileTotal *worst = census->files.items;
    for (uint32_t i = 1; i < census->files.count; i++) {
        worst = census->files.items[i].bytes > worst->bytes ? &census->files.items[i] : worst;
    }
    while (census->hoards.items[worst->next].file != worst->file) {
        worst->next++;
    }
    Hoard hoard = census->hoards.items[worst->next++];
    worst->bytes -= hoard.bytes;
    census->bytes -= hoard.bytes;

    ScriptFault fault = {.place = {hoard.file->path, 1, 1}, .is_runaway = true};
    error_set(&fault.cause,
              "it keeps too much memory: all scripts share %d MiB, and this file's actors keep "
              "the most",
              LIMIT_SCRIPT_BYTES >> 20);
    if (hoard.is_order) {
        fault_report_switch_off(world, hoard.slot, &fault, "order");
        kept_drop(script_lua(world), KEEPER_ORDER, hoard.slot);
    } else {
        script_switch_off(world, hoard.slot, &fault);
    }
}

// Until what is kept weighs no more than so many bytes, and no more than this share of its weight.
static void cut_down(World *world, double most_bytes, double share)
{
    Census census = take_census(world);
    most_bytes = fmin(most_bytes, share * (double)census.bytes);
    while ((double)census.bytes > most_bytes) {
        switch_off_worst(world, &census);
    }
    ARRAY_FREE(&census.hoards);
    ARRAY_FREE(&census.files);
}

void hoards_review(World *world)
{
    // Data never weighs more than the bytes that hold it, so this only saves time.
    if (world->tick % TICKS_PER_SECOND == 0 &&
        runtime_bytes_held(script_runtime(world), LIMIT_SCRIPT_BYTES) > LIMIT_SCRIPT_BYTES) {
        cut_down(world, LIMIT_SCRIPT_BYTES, 1);
    }
}

void hoards_check(World *world)
{
    size_t held = runtime_bytes_held(script_runtime(world), SCRIPT_BYTES_BETWEEN_CALLS);
    if (held > SCRIPT_BYTES_BETWEEN_CALLS) {
        cut_down(world, LIMIT_SCRIPT_BYTES, (double)LIMIT_SCRIPT_BYTES / (double)held);
    }
}
