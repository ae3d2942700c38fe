// A message can hold a player's text, and so differ every time. Each line of a script therefore
// gets only a few counters of its own, and one more for all the rest. That bounds memory and the
// log by the size of the scripts, and no flood on one line can hide an error on another.

#include "world/script/faults.h"

#include "sandbox/library.h"
#include "world/actor/actor.h"
#include "world/actor/events.h"
#include "world/script/invoke.h"

enum {
    MOST_MESSAGES_A_LINE = 8
};

const StateRule ERROR_COUNT_RULES[] = {{RULE_TEXT(ErrorCount, text)}, {0}};

static Faults *faults_of(const World *world)
{
    return &scripts_of(world)->faults;
}

static uint32_t count_at(const Faults *faults, uint64_t site)
{
    uint32_t count = int_map_get(&faults->count_by_site, site);
    return count == INT_MAP_ABSENT ? 0 : count;
}

static void index_counter(Faults *faults, uint32_t index)
{
    const ErrorCount *counter = &faults->counters.items[index];
    int_map_set(&faults->by_key, counter->key, index);
    int_map_set(&faults->count_by_site, counter->site, count_at(faults, counter->site) + 1);
}

static void report_count(World *world, ErrorCount *counter)
{
    counter->reported = counter->count;
    event_emit(world, EVENT_SCRIPT_REPEATS, NO_SLOT, NO_SLOT,
               arena_format(&world->scratch, "%llu times so far: %s",
                            (unsigned long long)counter->count, counter->text));
}

static bool is_power_of_ten(uint64_t count)
{
    while (count >= 10 && count % 10 == 0) {
        count /= 10;
    }
    return count == 1;
}

// `ending` follows the cause. With one, each actor is reported apart.
static void report(World *world, Slot slot, const ScriptFault *fault, const char *ending)
{
    if (world->pending.failure) {
        error_set(world->pending.failure, "%s:%u: %s", fault->place.file, fault->place.line,
                  fault->cause.message);
    }
    Faults *faults = faults_of(world);
    uint64_t site = hash_combine(hash_text(fault->place.file), fault->place.line);
    site = hash_combine(site, hash_text(ending));
    uint64_t key = hash_combine(site, hash_text(fault->cause.message));
    key = hash_combine(key, *ending ? actor_id(world, slot) : NO_ACTOR);
    bool is_surplus = int_map_get(&faults->by_key, key) == INT_MAP_ABSENT &&
                      count_at(faults, site) >= MOST_MESSAGES_A_LINE;
    key = is_surplus ? site : key;

    uint32_t index = int_map_get(&faults->by_key, key);
    if (index != INT_MAP_ABSENT) {
        ErrorCount *counter = &faults->counters.items[index];
        faults->has_unreported = true;
        if (is_power_of_ten(++counter->count)) {
            report_count(world, counter);
        }
        return;
    }
    const char *text = arena_format(
        &world->scratch, "%s:%u: %s%s", fault->place.file, fault->place.line,
        is_surplus ? "further errors on this line, which are only counted" : fault->cause.message,
        ending);
    ErrorCount counter = {key, site, .count = 1, .reported = 1};
    script_copy_as_utf8(counter.text, sizeof counter.text, text);
    ARRAY_PUSH(&faults->counters, counter);
    index_counter(faults, faults->counters.count - 1);
    event_emit(world, EVENT_SCRIPT_ERROR, slot, NO_SLOT, text);
}

void fault_report(World *world, Slot slot, const ScriptFault *fault)
{
    report(world, slot, fault, "");
}

void fault_report_switch_off(World *world, Slot slot, const ScriptFault *fault, const char *what)
{
    report(world, slot, fault,
           arena_format(&world->scratch, " (this actor's %s is now switched off)", what));
}

void faults_report_counts(World *world)
{
    Faults *faults = faults_of(world);
    for (uint32_t i = 0; faults->has_unreported && i < faults->counters.count; i++) {
        if (faults->counters.items[i].reported != faults->counters.items[i].count) {
            report_count(world, &faults->counters.items[i]);
        }
    }
    faults->has_unreported = false;
}

void faults_forget(World *world)
{
    Faults *faults = faults_of(world);
    faults_report_counts(world);
    faults->counters.count = 0;
    int_map_clear(&faults->by_key);
    int_map_clear(&faults->count_by_site);
}

void faults_scene_loading(World *world)
{
    if (faults_of(world)->scene != world->scene) {
        faults_of(world)->scene = world->scene;
        faults_forget(world);
    }
}

void faults_restored(World *world)
{
    Faults *faults = faults_of(world);
    faults->scene = world->scene;
    faults->has_unreported = true;
    for (uint32_t i = 0; i < faults->counters.count; i++) {
        index_counter(faults, i);
    }
}

void faults_close(World *world)
{
    int_map_free(&faults_of(world)->by_key);
    int_map_free(&faults_of(world)->count_by_site);
}
