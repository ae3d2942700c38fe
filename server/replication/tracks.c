#include "replication/tracks.h"

#include <assert.h>

#include "base/hash.h"
#include "base/memory.h"
#include "geometry/edge.h"
#include "replication/palette.h"

static_assert(sizeof(Track) == CACHE_LINE_BYTES, "a track should fill one cache line");

// An actor enters at its cull distance and leaves a little further out, so that one pacing on the
// boundary is not spawned and despawned over and over.
static const float LEAVE_MARGIN = 1.05f;

static void make_room(Tracks *tracks, uint32_t count)
{
    if (count > tracks->capacity) {
        tracks->capacity = count + count / 4;
        Track *items = memory_aligned(tracks->capacity, sizeof(Track));
        if (tracks->count > 0) {
            memcpy(items, tracks->items, tracks->count * sizeof(Track));
        }
        free(tracks->items);
        tracks->items = items;
    }
    if (count > tracks->count) {
        memset(tracks->items + tracks->count, 0, (count - tracks->count) * sizeof(Track));
        tracks->count = count;
        ARRAY_RESIZE(&tracks->positions, count);
        ARRAY_RESIZE(&tracks->previous, count);
        ARRAY_RESIZE(&tracks->guesses, (count + LANES - 1) / LANES);
        ARRAY_RESIZE(&tracks->news, count);
        ARRAY_RESIZE(&tracks->extras, count);
    }
}

static Rule first_rule(const ViewActor *actor, bool is_attached)
{
    return actor->always_relevant ? RULE_ALWAYS
           : actor->owner_only    ? RULE_OWNER_ONLY
           : is_attached          ? RULE_AS_PARENT
           : actor->hidden        ? RULE_HIDDEN
                                  : RULE_DISTANCE;
}

// Reads all that the view says of an actor, but for its motion and its properties.
static void describe(Tracks *tracks, const View *view, Slot slot)
{
    const ViewActor *actor = &view->actors.items[slot];
    const ViewDetail *detail = view_detail(view, slot);
    Track *track = &tracks->items[slot];
    TrackExtra *extra = &tracks->extras.items[slot];
    Track before = *track;

    const ComponentSet measured = COMPONENT_BIT(COMPONENT_OBSTACLE) | COMPONENT_BIT(COMPONENT_PEN);
    float outline_cm = detail->outline.count > 0 ? outline_bounding_radius(&detail->outline) : 0;
    float bound_cm = actor->components & measured ? outline_cm : 0;
    float enter_cm = actor->cull_distance + bound_cm;
    float leave_cm = actor->cull_distance * LEAVE_MARGIN + bound_cm;
    track->enter_squared = enter_cm * enter_cm;
    track->leave_squared = leave_cm * leave_cm;
    track->owner = detail->owner;
    track->is_settled = false;
    track->is_attached = view_has_actor(view, detail->parent);
    track->rule = first_rule(actor, track->is_attached);

    bool is_vehicle = actor->components & COMPONENT_BIT(COMPONENT_VEHICLE);
    track->is_ball = actor->components & BODY_COMPONENTS && !is_vehicle && outline_cm == 0;
    const float vehicle_corner_cm = 243;
    extra->own_reach_cm =
        float_max(float_max(actor->radius, outline_cm), is_vehicle ? vehicle_corner_cm : 0);
    extra->reach_cm = extra->own_reach_cm;

    Slot parent = track->is_attached ? id_slot(detail->parent) : NO_SLOT;
    bool upheaved = track->rule != before.rule || track->owner != before.owner ||
                    track->enter_squared != before.enter_squared ||
                    track->leave_squared != before.leave_squared || parent != extra->parent;
    extra->parent = parent;
    // The same slot may hold another parent.
    upheaved |= track->is_attached && id_generation(detail->parent) != extra->parent_generation;
    extra->parent_generation = id_generation(detail->parent);
    if (upheaved && !(track->gathered & NEWS_SPAWNED)) {
        track->gathered |= NEWS_RELEVANCY;
    }

    ActorAppearance appearance = appearance_of(actor);
    uint64_t appearance_hash = hash_bytes(0, &appearance, sizeof appearance);
    track->gathered |= appearance_hash != extra->appearance_hash ? NEWS_APPEARANCE : 0;
    extra->appearance_hash = appearance_hash;
}

// Returns whether the actor was part of a family.
static bool apply_despawn(Tracks *tracks, ViewDespawn despawn)
{
    Slot slot = id_slot(despawn.id);
    if (slot >= tracks->count || tracks->items[slot].generation != id_generation(despawn.id)) {
        return false;
    }
    Track *track = &tracks->items[slot];
    bool had_family = track->is_attached || track->has_children;
    *track = (Track){.gathered = NEWS_RELEVANCY};
    courses_doubt(tracks, slot);
    tracks->extras.items[slot].end_reason = despawn.reason;
    throttle_forget(&tracks->throttle, slot);
    return had_family;
}

// Returns whether a family may have changed its shape.
static bool apply_change(Tracks *tracks, const View *view, ViewChange change, Tick now)
{
    Slot slot = change.slot;
    Track *track = &tracks->items[slot];
    if (view->actors.items[slot].generation == 0) {
        return false;
    }
    courses_doubt(tracks, slot);
    if (change.changes & CHANGE_SPAWNED) {
        track->generation = view->actors.items[slot].generation;
        track->gathered |= NEWS_SPAWNED;
    } else {
        track->gathered |= (change.changes & CHANGE_OUTLINE ? NEWS_OUTLINE : 0) |
                           (change.changes & CHANGE_ATTACHMENT ? NEWS_ATTACHMENT : 0) |
                           (change.changes & CHANGE_TELEPORTED ? NEWS_JUMP : 0);
    }
    throttle_note(&tracks->throttle, view, change, now);

    if (!(change.changes & (CHANGE_SPAWNED | CHANGE_APPEARANCE | CHANGE_OUTLINE |
                            CHANGE_ATTACHMENT | CHANGE_OWNER))) {
        return false;
    }
    bool had_family = track->is_attached || track->has_children;
    describe(tracks, view, slot);
    return had_family || track->is_attached;
}

// Lists the riders on this actor, and on those, and so on: each after its parent.
static void list_riders(Tracks *tracks, Slot root)
{
    const TrackExtra *extras = tracks->extras.items;
    uint32_t next = tracks->attached.count;
    for (Slot parent = root;; parent = tracks->attached.items[next++]) {
        Slot child = tracks->items[parent].has_children ? extras[parent].first_child : NO_SLOT;
        for (; child != NO_SLOT; child = extras[child].next_sibling) {
            ARRAY_PUSH(&tracks->attached, child);
        }
        if (next == tracks->attached.count) {
            return;
        }
    }
}

// A parent's turn swings its children, so its course is judged at the farthest of them.
static void extend_reaches(Tracks *tracks, const View *view)
{
    TrackExtra *extras = tracks->extras.items;
    for (uint32_t i = tracks->attached.count; i-- > 0;) {
        Slot child = tracks->attached.items[i];
        TrackExtra *parent = &extras[extras[child].parent];
        float reach_cm = extras[child].reach_cm + vec2_length(view_detail(view, child)->offset);
        parent->reach_cm = float_max(reach_cm, parent->reach_cm);
    }
}

static void rebuild_families(Tracks *tracks, const View *view)
{
    TrackExtra *extras = tracks->extras.items;
    tracks->attached.count = 0;
    for (Slot slot = 0; slot < tracks->count; slot++) {
        Track *track = &tracks->items[slot];
        if (track->has_children) {
            track->has_children = track->is_settled = false;
            extras[slot].reach_cm = extras[slot].own_reach_cm;
        }
        if (track->is_attached) {
            ARRAY_PUSH(&tracks->attached, slot);
        }
    }
    for (uint32_t i = 0; i < tracks->attached.count; i++) {
        Slot child = tracks->attached.items[i];
        Slot parent = extras[child].parent;
        extras[child].next_sibling =
            tracks->items[parent].has_children ? extras[parent].first_child : NO_SLOT;
        extras[parent].first_child = child;
        tracks->items[parent].has_children = true;
        courses_doubt(tracks, parent);
    }
    tracks->attached.count = 0;
    for (Slot slot = 0; slot < tracks->count; slot++) {
        if (tracks->items[slot].has_children && !tracks->items[slot].is_attached) {
            list_riders(tracks, slot);
        }
    }
    extend_reaches(tracks, view);
}

// Connections find a child through its parent. Its course is no news to those who see both.
static void pass_news_to_parents(Tracks *tracks)
{
    for (uint32_t i = 0; i < tracks->attached.count; i++) {
        Slot slot = tracks->attached.items[i];
        if (!(tracks->news.items[slot] & ~NEWS_COURSE)) {
            continue;
        }
        while (tracks->items[slot].is_attached) {
            slot = tracks->extras.items[slot].parent;
            if (tracks->news.items[slot] & NEWS_OF_CHILDREN) {
                break;
            }
            tracks->news.items[slot] |= NEWS_OF_CHILDREN;
        }
    }
}

typedef struct CourseWork {
    Tracks *tracks;
    const View *view;
} CourseWork;

static void update_courses(void *context, uint32_t job, uint32_t thread)
{
    (void)thread;
    CourseWork *work = context;
    Slot first = job * COURSES_AT_ONCE;
    Slot end = first + COURSES_AT_ONCE;
    work->tracks->summaries.items[job] = courses_update(
        work->tracks, work->view, first, end < work->tracks->count ? end : work->tracks->count);
}

static void apply_view(Tracks *tracks, const View *view, Tick now)
{
    bool is_first = tracks->count == 0;
    make_room(tracks, view->actors.count);
    bool families_changed = false;
    if (is_first) {
        for (Slot slot = 0; slot < view->actors.count; slot++) {
            families_changed |= apply_change(tracks, view, (ViewChange){slot, CHANGE_SPAWNED}, now);
        }
    } else {
        for (uint32_t i = 0; i < view->despawns.count; i++) {
            families_changed |= apply_despawn(tracks, view->despawns.items[i]);
        }
        for (uint32_t i = 0; i < view->changes.count; i++) {
            families_changed |= apply_change(tracks, view, view->changes.items[i], now);
        }
    }
    if (families_changed) {
        rebuild_families(tracks, view);
    }
}

void tracks_update(Tracks *tracks, const View *view, Tick now, bool is_fresh, Workers *workers)
{
    if (is_fresh) {
        apply_view(tracks, view, now);
        Positions oldest = tracks->previous;
        tracks->previous = tracks->positions;
        tracks->positions = oldest;
        ARRAY_RESIZE(&tracks->summaries, (tracks->count + COURSES_AT_ONCE - 1) / COURSES_AT_ONCE);
        workers_run(workers, tracks->summaries.count, update_courses, &(CourseWork){tracks, view});
    } else {
        for (Slot slot = 0; slot < tracks->count; slot++) {
            tracks->news.items[slot] = 0;
        }
        tracks->summaries.count = 0;
    }
    throttle_look(&tracks->throttle, view, now);
    for (uint32_t i = 0; i < tracks->throttle.changed.count; i++) {
        tracks->news.items[tracks->throttle.changed.items[i]] |= NEWS_PROPERTIES;
    }
    pass_news_to_parents(tracks);

    RunSummary all = {.news = tracks->throttle.changed.count > 0 ? NEWS_PROPERTIES : 0};
    for (uint32_t i = 0; i < tracks->summaries.count; i++) {
        RunSummary some = tracks->summaries.items[i];
        all.longest_step_squared = float_max(all.longest_step_squared, some.longest_step_squared);
        all.news |= some.news;
    }
    tracks->needs_filing |= (all.news & (NEWS_SPAWNED | NEWS_RELEVANCY)) != 0;
    track_grid_note_tick(&tracks->grid, sqrtf(all.longest_step_squared), all.news);
}

static void file_afresh(Tracks *tracks)
{
    tracks->needs_filing = false;
    tracks->always.count = tracks->owned.count = 0;
    track_grid_clear(&tracks->grid);
    for (Slot slot = 0; slot < tracks->count; slot++) {
        const Track *track = &tracks->items[slot];
        if (track->rule == RULE_DISTANCE) {
            track_grid_add(&tracks->grid, slot, track->enter_squared, track->leave_squared);
        } else if (track->rule == RULE_ALWAYS) {
            ARRAY_PUSH(&tracks->always, slot);
        }
        if (track->owner != NO_PLAYER) {
            ARRAY_PUSH(&tracks->owned, slot);
        }
        if (tracks->news.items[slot] & NEWS_RELEVANCY) {
            ARRAY_PUSH(&tracks->news_for_all, slot);
        }
    }
}

void tracks_index(Tracks *tracks, const View *view, Workers *workers)
{
    tracks->news_for_all.count = 0;
    if (tracks->needs_filing) {
        file_afresh(tracks);
    }
    new_courses_gather(&tracks->new_courses, tracks);
    track_grid_refresh(&tracks->grid, tracks, view->size, workers);
    for (uint32_t i = 0; i < tracks->always.count; i++) {
        if (tracks->news.items[tracks->always.items[i]]) {
            ARRAY_PUSH(&tracks->news_for_all, tracks->always.items[i]);
        }
    }
}

void tracks_free(Tracks *tracks)
{
    free(tracks->items);
    ARRAY_FREE(&tracks->positions);
    ARRAY_FREE(&tracks->previous);
    ARRAY_FREE(&tracks->guesses);
    ARRAY_FREE(&tracks->news);
    ARRAY_FREE(&tracks->extras);
    throttle_free(&tracks->throttle);
    ARRAY_FREE(&tracks->attached);
    ARRAY_FREE(&tracks->summaries);
    track_grid_free(&tracks->grid);
    ARRAY_FREE(&tracks->always);
    ARRAY_FREE(&tracks->owned);
    ARRAY_FREE(&tracks->news_for_all);
    new_courses_free(&tracks->new_courses);
}
