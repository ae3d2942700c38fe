// Remembers where actors were when the tick began.
//
// The crowd's grid already holds that for a body that moves only by itself, so a flock costs
// nothing here. Whatever else moves gets a row, which lasts for the tick.

#include "world/trigger/steps.h"

#include "geometry/box_grid.h"
#include "world/actor/actor.h"
#include "world/attachment/attachments.h"
#include "world/flock/bodies.h"
#include "world/flock/body_state.h"

enum {
    // Searches read every row until there have been so many. More are worth a grid.
    MOST_PLAIN_SEARCHES = 8
};

typedef enum Moment {
    BETWEEN_TICKS,
    BEFORE_MOTION,
    AFTER_MOTION,
} Moment;

typedef struct Track {
    Slot slot;
    Vec2 from, last; // `last` is where it was before its latest move
    float from_heading, last_heading;
    bool is_cut; // it has jumped, and its step ends at `last`
    bool has_no_step;
} Track;

typedef struct Steps {
    SlotSet jumpers; // whose riders have yet to follow, which can take until the next tick

    Moment moment;
    TABLE(Track) tracks;
    uint32_t searches;
    ARRAY(GridItem) listed; // the bodies that have tracks, from the first search on
    BoxGrid grid;           // of `listed`
} Steps;

static Steps *steps_of(const World *world)
{
    return world->states[SYSTEM_STEPS];
}

bool steps_are_taken(const World *world)
{
    return steps_of(world)->moment == AFTER_MOTION;
}

static Vec2 start_without_track(const World *world, Slot slot)
{
    return steps_are_taken(world) && actor_is_body(world, slot) ? body_search_start(world, slot)
                                                                : actor_position(world, slot);
}

static Track *track_of(World *world, Slot slot)
{
    Steps *steps = steps_of(world);
    Track *track = TABLE_FIND(&steps->tracks, slot);
    if (!track) {
        track = TABLE_ADD(&steps->tracks, slot);
        track->from = track->last = start_without_track(world, slot);
        track->from_heading = track->last_heading = world->headings.items[slot];
    }
    return track;
}

static bool is_tracked(const World *world, Slot slot)
{
    return steps_of(world)->moment != BETWEEN_TICKS &&
           actor_at(world, slot)->stage == STAGE_PLAYING;
}

static void note_move(World *world, Slot slot)
{
    Track *track = is_tracked(world, slot) ? track_of(world, slot) : NULL;
    if (track && !track->is_cut) {
        track->last = actor_position(world, slot);
        track->last_heading = world->headings.items[slot];
    }
}

Step step_of(const World *world, Slot slot)
{
    const Track *track = TABLE_FIND(&steps_of(world)->tracks, slot);
    Vec2 position = actor_position(world, slot);
    float heading = world->headings.items[slot];
    if (!track) {
        return (Step){slot, start_without_track(world, slot), position, heading, heading, false};
    }
    return (Step){.slot = slot,
                  .from = track->from,
                  .to = track->is_cut ? track->last : position,
                  .from_heading = track->from_heading,
                  .to_heading = track->is_cut ? track->last_heading : heading,
                  .is_missing = track->has_no_step};
}

// Round the step, and where a jump has taken the actor since.
static Box bounds_of(const World *world, const Step *step)
{
    return box_include(box_include((Box){step->from, step->from}, step->to),
                       actor_position(world, step->slot));
}

float steps_longest_cm(const World *world)
{
    const Steps *steps = steps_of(world);
    float longest_cm = bodies_of(world)->search.longest_step_cm;
    for (uint32_t i = 0; i < steps->tracks.count; i++) {
        Step step = step_of(world, steps->tracks.items[i].slot);
        Box bounds = bounds_of(world, &step);
        longest_cm = float_max(longest_cm, vec2_distance(bounds.min, bounds.max));
    }
    return longest_cm + 1;
}

static void list_tracks(const World *world, Steps *steps)
{
    for (uint32_t i = 0; i < steps->tracks.count; i++) {
        Slot slot = steps->tracks.items[i].slot;
        if (actor_is_body(world, slot)) {
            Step step = step_of(world, slot);
            ARRAY_PUSH(&steps->listed,
                       (GridItem){.bounds = bounds_of(world, &step), .owner = slot});
        }
    }
}

typedef struct Search {
    const World *world;
    StepList *found;
} Search;

static bool collect_listed(void *context, const GridItem *item)
{
    Search *search = context;
    ARRAY_PUSH(search->found, step_of(search->world, item->owner));
    return false;
}

static void collect_from_crowd(void *context, Slot slot, Vec2 start)
{
    Search *search = context;
    const World *world = search->world;
    if (!TABLE_FIND(&steps_of(world)->tracks, slot)) {
        ARRAY_PUSH(search->found,
                   (Step){.slot = slot, .from = start, .to = actor_position(world, slot)});
    }
}

void steps_in_box(World *world, Box box, StepList *found)
{
    Steps *steps = steps_of(world);
    assert(steps_are_taken(world));
    Search search = {world, found};
    body_search_starts(world, box, collect_from_crowd, &search);

    if (steps->searches == 0) {
        list_tracks(world, steps);
    }
    for (uint32_t i = 0; steps->searches == MOST_PLAIN_SEARCHES && i < steps->listed.count; i++) {
        box_grid_add(&steps->grid, steps->listed.items[i]);
    }
    if (steps->searches++ < MOST_PLAIN_SEARCHES) {
        for (uint32_t i = 0; i < steps->listed.count; i++) {
            if (box_overlaps(steps->listed.items[i].bounds, box)) {
                collect_listed(&search, &steps->listed.items[i]);
            }
        }
    } else if (box_grid_may_overlap(&steps->grid, box)) {
        box_grid_search(&steps->grid, box, collect_listed, &search);
    }
}

// An actor has one step in a tick: the one before its jump if it took any, or else the one after.
static void note_jump(World *world, Slot slot, bool is_with_parent)
{
    (void)TABLE_ENSURE(&steps_of(world)->jumpers, slot);
    if (!is_tracked(world, slot)) {
        return;
    }
    Track *track = track_of(world, slot);
    track->has_no_step |= is_with_parent;
    track->is_cut |= steps_are_taken(world) || !vec2_equal(track->from, track->last);
    if (!track->is_cut) {
        track->from = track->last = actor_position(world, slot);
        track->from_heading = track->last_heading = world->headings.items[slot];
    }
}

static void actor_changed(World *world, Slot slot, uint32_t changes)
{
    Steps *steps = steps_of(world);
    if (changes & CHANGE_TELEPORTED) {
        note_jump(world, slot, false);
    } else if (changes & CHANGE_MOVED && steps->jumpers.count > 0 &&
               TABLE_FIND(&steps->jumpers, attachment_parent(world, slot))) {
        note_jump(world, slot, true);
    }
}

static void body_begins_play(World *world, Slot slot)
{
    // One that comes after the crowd was sorted is not in its grid.
    if (steps_are_taken(world) || bodies_of(world)->is_steered) {
        track_of(world, slot)->has_no_step = true;
    }
}

static void begin_tick(World *world)
{
    steps_of(world)->moment = BEFORE_MOTION;
}

// Herders and vehicles move with no word to anyone. And a rider is in the crowd's grid under the
// slot of its carrier, whose own start could not be told from it.
static void track_driven(World *world)
{
    const Bodies *bodies = bodies_of(world);
    for (uint32_t i = 0; i < bodies->driven_circles.count; i++) {
        track_of(world, bodies->driven_circles.items[i].id);
    }
    for (uint32_t i = 0; i < bodies->driven.count; i++) {
        if (is_tracked(world, bodies->driven.items[i].id)) {
            track_of(world, bodies->driven.items[i].id);
        }
    }
}

static void bodies_have_moved(World *world)
{
    steps_of(world)->moment = AFTER_MOTION;
}

static void riders_have_followed(World *world)
{
    TABLE_CLEAR(&steps_of(world)->jumpers)
}

static void end_tick(World *world)
{
    Steps *steps = steps_of(world);
    riders_have_followed(world);
    for (uint32_t i = 0; steps->searches > MOST_PLAIN_SEARCHES && i < steps->listed.count; i++) {
        box_grid_remove(&steps->grid, steps->listed.items[i]);
    }
    TABLE_CLEAR(&steps->tracks)
    steps->listed.count = steps->searches = 0;
    steps->moment = BETWEEN_TICKS;
}

static void forget_actor(World *world, Slot slot)
{
    TABLE_REMOVE(&steps_of(world)->tracks, slot);
}

static void make_grid(World *world)
{
    box_grid_free(&steps_of(world)->grid);
    steps_of(world)->grid = box_grid_make(world->scene->size);
}

static void steps_close(World *world)
{
    Steps *steps = steps_of(world);
    TABLE_FREE(&steps->tracks);
    ARRAY_FREE(&steps->listed);
    box_grid_free(&steps->grid);
}

static const StateField FIELDS[] = {
    {STATE_TABLE(1, Steps, jumpers)},
    {0},
};

// Its row comes right after the attachments'.
const System STEPS_SYSTEM = {
    .id = SYSTEM_STEPS,
    .size = sizeof(Steps),
    .fields = FIELDS,
    .open = make_grid,
    .close = steps_close,
    .scene_loading = make_grid,
    .serves = BODY_COMPONENTS,
    .begin_play = body_begins_play,
    .moving = note_move,
    .changed = actor_changed,
    .forget = forget_actor,
    .phases = {[PHASE_INPUTS] = begin_tick,
               [PHASE_STEER] = track_driven,
               [PHASE_MOVE] = bodies_have_moved,
               [PHASE_ATTACH] = riders_have_followed,
               [PHASE_DESPAWN] = end_tick},
};
