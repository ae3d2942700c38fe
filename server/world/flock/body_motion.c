// A tick of all bodies. Steering asks the crowd what they do about each other. Motion adds what
// each does by itself and about the ground, and writes the result back to its actor.

#include "base/memory.h"
#include "crowd/crowd.h"
#include "geometry/trig.h"
#include "world/actor/actor.h"
#include "world/attachment/attachments.h"
#include "world/flock/body_state.h"
#include "world/ground/world_ground.h"

enum {
    // So many bodies, side by side, ask the ground once whether any of them is near an edge.
    RUN_LENGTH = 64,
    // If one may be, they ask again in batches of this many.
    BATCH_LENGTH = 8,
    // The grid's order is not the actors', so their memory is asked for this many bodies ahead.
    // Any farther would read past the grid's end.
    PREFETCH_DISTANCE = GRID_PADDING,
    // A smaller crowd costs too little for coasting to be worth its memory.
    FEWEST_BODIES_TO_COAST = 2000,
};

// A standing walker resists a shove that is slower than this, or a packed crowd would creep for
// many seconds after the last had arrived.
static const float FOOTHOLD_CM_PER_S = 3;

// Above this a member needs more room to turn than a field gives, and must keep to one way round.
static const float FAST_CM_PER_S = 1000;

// A cruising member that has run dead into a corner looks for its way out by so much a tick.
static const float CORNERED_TURN_DEGREES = 20;

static void add_driven_circles(const World *world, Bodies *bodies, GridLink row)
{
    const BodySettings *settings = bodies_settings_at(bodies, row.traits);
    Motion motion = world->motions.items[row.id];
    // What rides on a body is one with it: if they met, it would push its carrier along for ever.
    Slot whole = settings->role == ROLE_PART ? attachment_root(world, row.id) : row.id;
    GridEntry circle = {motion, whole, row.traits};
    ARRAY_PUSH(&bodies->driven_circles, circle);
    if (settings->hull_half_length == 0) {
        return;
    }
    // Near enough to each other that nothing settles in the notch between two.
    int to_each_side = (int)ceilf(settings->hull_half_length / (1.5f * settings->hull_radius));
    Vec2 step = vec2_scale(trig_direction(world->headings.items[row.id]),
                           settings->hull_half_length / (float)to_each_side);
    for (int i = -to_each_side; i <= to_each_side; i++) {
        if (i != 0) {
            circle.motion.position = vec2_add_scaled(motion.position, step, (float)i);
            ARRAY_PUSH(&bodies->driven_circles, circle);
        }
    }
}

static void list_driven(const World *world, Bodies *bodies)
{
    bodies->driven_circles.count = bodies->threats.count = 0;
    for (uint32_t i = 0; i < bodies->driven.count; i++) {
        GridLink row = bodies->driven.items[i];
        const BodySettings *settings = bodies_settings_at(bodies, row.traits);
        if (settings->role == ROLE_ABSENT) {
            continue;
        }
        add_driven_circles(world, bodies, row);
        if (settings->is_herder && !TABLE_FIND(&bodies->timed_threats, row.id)) {
            ARRAY_PUSH(&bodies->threats, (Threat){actor_position(world, row.id), 1, 1, row.id});
        }
    }
}

static void spend_timed_threats(const World *world, Bodies *bodies)
{
    for (uint32_t i = bodies->timed_threats.count; i-- > 0;) {
        TimedThreat *timed = &bodies->timed_threats.items[i];
        ARRAY_PUSH(&bodies->threats, (Threat){actor_position(world, timed->slot), timed->reach,
                                              timed->strength, IN_NO_BAND});
        if (--timed->ticks_left == 0) {
            TABLE_REMOVE(&bodies->timed_threats, timed->slot);
        }
    }
}

// Returns whether any may coast in this tick.
static bool prepare_coasting(const World *world, Bodies *bodies)
{
    if (bodies->free.count < FEWEST_BODIES_TO_COAST || world->options.never_coasts) {
        bodies->held.count = 0;
        return false;
    }
    ARRAY_RESIZE(&bodies->held, world->actors.count);
    ARRAY_RESIZE(&bodies->may_coast, bodies->pool.traits.count);
    for (uint32_t i = 0; i < bodies->may_coast.count; i++) {
        bodies->may_coast.items[i] = bodies_settings_at(bodies, i)->role == ROLE_FREE &&
                                     traits_may_coast(&bodies->pool.traits.items[i]);
    }
    return true;
}

void bodies_steer(World *world)
{
    Bodies *bodies = bodies_of(world);
    assert(!bodies->is_steered && bodies->disturbed.count == 0);
    list_driven(world, bodies);
    spend_timed_threats(world, bodies);
    bands_gather(world, &bodies->pool, &bodies->bands);
    const bool coasts = prepare_coasting(world, bodies);
    const CrowdInput input = {
        .height_cm = world->scene->size.y,
        .motions = world->motions.items,
        .links = bodies->free.items,
        .link_count = bodies->free.count,
        .entries = bodies->driven_circles.items,
        .entry_count = bodies->driven_circles.count,
        .traits = bodies->pool.traits.items,
        .threats = bodies->threats.items,
        .threat_count = bodies->threats.count,
        .heeded = bodies->bands.used > 0 ? bodies->bands.heeded.items : NULL,
        .bands = bodies->bands.all.items,
        .held = coasts ? bodies->held.items : NULL,
        .may_coast = bodies->may_coast.items,
        .tick = world->tick,
    };
    crowd_steer(&bodies->crowd, &input, kernel_for(world->options.simd), world->options.workers);
    body_search_restart(&bodies->search);
    bodies->is_steered = bodies->pool.keeps_unused = true;
}

// The first word on a body's flags in its motion, so it clears the others.
static inline void count_contact(uint8_t *flags, float gap_cm, MotionWorker *worker)
{
    if (gap_cm >= CLEAR_GAP_CM) {
        // They seldom change, and a write would take their line from every other core.
        if (*flags != BODY_IS_CLEAR) {
            *flags = BODY_IS_CLEAR;
        }
        return;
    }
    bool was_clear = *flags & BODY_IS_CLEAR, touches = gap_cm <= TOUCH_GAP_CM;
    worker->contacts += was_clear & touches;
    *flags = was_clear && !touches ? BODY_IS_CLEAR : 0;
}

// The accelerations that the kernel does not know of.
static Vec2 own_acceleration(const World *world, const Traits *traits, Ball ball)
{
    const Pull *pull = TABLE_FIND(&bodies_of(world)->pulls, ball.slot);
    Vec2 acceleration = pull ? pull->acceleration : (Vec2){0, 0};
    if (traits->cruise_speed > 0 && vec2_dot(ball.motion.velocity, ball.motion.velocity) == 0) {
        Vec2 ahead = trig_direction(world->headings.items[ball.slot]);
        acceleration = vec2_add_scaled(acceleration, ahead, traits->cruise_speed);
    }
    return acceleration;
}

// Foresight's acceleration. `before` is the body's flags as its last motion left them.
static Vec2 turn_from_edges(const World *world, const Traits *traits, Ball ball, uint8_t before,
                            MotionWorker *worker)
{
    float speed = float_max(vec2_length(ball.motion.velocity), traits->cruise_speed);
    if (float_min(speed, traits->max_speed) <= FAST_CM_PER_S) {
        return ground_foresight(world_ground(world), ball, traits->foresight, NULL, &worker->edges);
    }
    EdgeTurn turn = before & BODY_TURNED_NEGATIVE   ? EDGE_TURN_NEGATIVE
                    : before & BODY_TURNED_POSITIVE ? EDGE_TURN_POSITIVE
                                                    : EDGE_TURN_NONE;
    Vec2 acceleration =
        ground_foresight(world_ground(world), ball, traits->foresight, &turn, &worker->edges);
    bodies_of(world)->flags.items[ball.slot] |=
        (turn == EDGE_TURN_NEGATIVE ? BODY_TURNED_NEGATIVE : 0) |
        (turn == EDGE_TURN_POSITIVE ? BODY_TURNED_POSITIVE : 0);
    return acceleration;
}

// A path may lead through a door that is a hair too narrow. A body that makes itself that much
// thinner does so only if it then gets on, so that one which is pressed to a wall does not sink in.
static Motion squeeze_along(const Ground *ground, Ball ball, Edges *scratch)
{
    Ball thin = {ball.motion, float_max(ball.radius - PATH_SQUEEZE_CM, 0), ball.slot};
    Box room = box_grow((Box){.max = ground_size(ground)}, -ball.radius);
    if (!box_contains(room, ball.motion.position)) {
        return ground_slide(ground, thin, scratch); // at full size the wall would shove it out
    }
    Vec2 wanted = ball.motion.velocity;
    Motion slid = ground_slide(ground, ball, scratch);
    if (vec2_dot(slid.velocity, wanted) >= 0.1f * vec2_dot(wanted, wanted)) {
        return slid;
    }
    Motion squeezed = ground_slide(ground, thin, scratch);
    float gain_cm = vec2_distance(squeezed.position, slid.position);
    float enough_cm = float_min(1.1f * PATH_SQUEEZE_CM, vec2_length(wanted) * TICK_SECONDS / 2);
    return gain_cm > enough_cm ? squeezed : slid;
}

// The whole of one body's motion. A body on open ground that is given no pull and is not at rest
// gets the very same bits from the short way in move_plainly().
static void move_body(const World *world, uint32_t i, bool is_near_edge, MotionWorker *worker)
{
    const Bodies *bodies = bodies_of(world);
    const Crowd *crowd = &bodies->crowd;
    const Grid *grid = &crowd->grid;
    const Ground *ground = world_ground(world);
    const Traits *traits = &bodies->pool.traits.items[grid->traits[i]];
    const Role role = bodies_settings_at(bodies, grid->traits[i])->role;
    const Vec2 start = {grid->x[i], grid->y[i]};
    Ball ball = {{start, {grid->vx[i], grid->vy[i]}}, traits->radius, grid->id[i]};
    if (role == ROLE_PART || bodies->flags.items[ball.slot] & BODY_WAS_DISTURBED) {
        return;
    }
    const uint8_t flags = bodies->flags.items[ball.slot];
    float gap_cm = crowd->gap_cm[i];
    float reach_cm = edge_slide_reach(traits->max_speed, traits->radius) + CLEAR_GAP_CM;
    bool may_touch =
        is_near_edge && ground_is_near(ground, box_grow((Box){start, start}, reach_cm));
    if (may_touch) {
        gap_cm = float_min(gap_cm, ground_clearance(ground, ball, CLEAR_GAP_CM, &worker->edges));
    }
    count_contact(&bodies->flags.items[ball.slot], gap_cm, worker);
    if (role != ROLE_FREE) {
        return;
    }

    Vec2 acceleration = own_acceleration(world, traits, ball);
    // A path already leads round what is ahead, and through doors that foresight would shy from.
    bool is_led = traits->group == GROUP_NONE || TABLE_FIND(&bodies->pulls, ball.slot);
    if (is_near_edge && traits->foresight > 0 && !is_led) {
        ball.motion.velocity = vec2_limit(ball.motion.velocity, traits->max_speed);
        acceleration = vec2_add(acceleration, turn_from_edges(world, traits, ball, flags, worker));
    }
    Vec2 steered = {crowd->vx[i], crowd->vy[i]};
    bool is_turned = !vec2_equal(acceleration, (Vec2){0, 0});
    Vec2 velocity = is_turned ? vec2_add_scaled(steered, acceleration, TICK_SECONDS) : steered;
    Motion next = crowd_advance(start, velocity, traits->max_speed);
    if (may_touch) {
        ball.motion.velocity = next.velocity;
        next = is_led ? squeeze_along(ground, ball, &worker->edges)
                      : ground_slide(ground, ball, &worker->edges);
        is_turned |= !vec2_equal(next.velocity, ball.motion.velocity);
        if (vec2_equal(steered, (Vec2){grid->vx[i], grid->vy[i]})) {
            bodies->flags.items[ball.slot] |= BODY_MET_ONLY_GROUND;
        }
        worker->longest_step_cm =
            float_max(worker->longest_step_cm, vec2_distance(start, next.position));
    }

    bool stands = traits->group == GROUP_NONE && grid->vx[i] == 0 && grid->vy[i] == 0;
    if (vec2_equal(next.position, start) ||
        (stands && vec2_length(next.velocity) < FOOTHOLD_CM_PER_S)) {
        next = (Motion){.position = start};
    }
    world->motions.items[ball.slot] = next;
    if (!vec2_equal(next.velocity, (Vec2){0, 0})) {
        world->headings.items[ball.slot] =
            is_turned ? trig_heading(next.velocity) : crowd->heading[i];
    } else if (may_touch && !is_led && traits->foresight > 0 && traits->cruise_speed > 0 &&
               traits->max_speed > 0) {
        world->headings.items[ball.slot] =
            trig_wrap_degrees(world->headings.items[ball.slot] + CORNERED_TURN_DEGREES);
    }
}

// Moves bodies with the same settings the short way, and stops at the first that needs more: one
// with others, or one that is pulled, or at rest and about to set off along its heading.
static uint32_t move_plainly(const World *world, Span run, MotionWorker *worker)
{
    const Bodies *bodies = bodies_of(world);
    const Crowd *crowd = &bodies->crowd;
    const Grid grid = crowd->grid;
    const uint32_t traits = grid.traits[run.first];
    const BodySettings *settings = bodies_settings_at(bodies, traits);
    if (settings->role != ROLE_FREE) {
        return run.first;
    }
    const float *vx = crowd->vx, *vy = crowd->vy;
    const float *gap_cm = crowd->gap_cm, *heading = crowd->heading;
    const float max_speed = settings->traits.max_speed;
    const bool rests_plainly = settings->flocks && settings->traits.cruise_speed == 0;
    const bool some_are_pulled = bodies->pulls.count > 0;
    Motion *motions = world->motions.items;
    float *headings = world->headings.items;
    uint8_t *flags = bodies->flags.items;

    size_t i = run.first;
    for (; i < run.end && grid.traits[i] == traits; i++) {
        const Slot slot = grid.id[i], later = grid.id[i + PREFETCH_DISTANCE];
        memory_prefetch_to_write(&motions[later]);
        memory_prefetch_to_write(&headings[later]);
        memory_prefetch(&flags[later]);
        bool is_at_rest = grid.vx[i] * grid.vx[i] + grid.vy[i] * grid.vy[i] <= 0;
        if ((is_at_rest && !rests_plainly) ||
            (some_are_pulled && TABLE_FIND(&bodies->pulls, slot))) {
            break;
        }
        count_contact(&flags[slot], gap_cm[i], worker);
        Motion next = crowd_advance((Vec2){grid.x[i], grid.y[i]}, (Vec2){vx[i], vy[i]}, max_speed);
        motions[slot] = next;
        if (!vec2_equal(next.velocity, (Vec2){0, 0})) {
            headings[slot] = heading[i];
        }
    }
    return (uint32_t)i;
}

// Beyond this, an edge is of no account to a body that travels for so long.
static float ground_reach(float radius, float speed, float seconds)
{
    return (radius + speed * seconds) * 1.01f + EDGE_FORESIGHT_MARGIN_CM + CLEAR_GAP_CM;
}

// Whether the ground could matter to any body of the run, going as fast as any in its row may.
static bool run_is_near_edge(const World *world, uint32_t row, Span run)
{
    const Crowd *crowd = &bodies_of(world)->crowd;
    const Extremes *most = &crowd->row_extremes.items[row];
    float reach_cm =
        ground_reach(most->radius, most->max_speed, float_max(most->foresight, TICK_SECONDS));
    return ground_is_near(world_ground(world),
                          box_grow(grid_bounds(&crowd->grid, row, run), reach_cm));
}

// The same more closely, by where each is and where it is going.
static bool batch_is_near_edge(const World *world, uint32_t row, Span batch)
{
    const Crowd *crowd = &bodies_of(world)->crowd;
    const Extremes *most = &crowd->row_extremes.items[row];
    const Vec2 first = grid_entry(&crowd->grid, batch.first).motion.position;
    Box box = {first, first};
    for (uint32_t i = batch.first; i < batch.end; i++) {
        Motion motion = grid_entry(&crowd->grid, i).motion;
        box = box_include(box_include(box, motion.position),
                          vec2_add_scaled(motion.position, motion.velocity, most->foresight));
    }
    return ground_is_near(world_ground(world),
                          box_grow(box, ground_reach(most->radius, most->max_speed, TICK_SECONDS)));
}

static void move_span(const World *world, Span span, bool is_near_edge, MotionWorker *worker)
{
    const bool may_be_plain = !is_near_edge && bodies_of(world)->disturbed.count == 0;
    while (span.first < span.end) {
        uint32_t end = may_be_plain ? move_plainly(world, span, worker) : span.first;
        if (end == span.first) {
            move_body(world, end++, is_near_edge, worker);
        }
        span.first = end;
    }
}

// Takes up to `count` from the front of the span.
static Span take(Span *span, uint32_t count)
{
    uint32_t first = span->first;
    span->first = span->end - first < count ? span->end : first + count;
    return (Span){first, span->first};
}

static void move_run(const World *world, uint32_t row, Span run, MotionWorker *worker)
{
    if (!run_is_near_edge(world, row, run)) {
        move_span(world, run, false, worker);
        return;
    }
    while (run.first < run.end) {
        Span batch = take(&run, BATCH_LENGTH);
        move_span(world, batch, batch_is_near_edge(world, row, batch), worker);
    }
}

static void move_row(void *context, uint32_t row, uint32_t thread)
{
    const World *world = context;
    Bodies *bodies = bodies_of(world);
    Span span = bodies->crowd.grid.rows.items[row].span;
    // A copy, since the workers' own lie side by side in one line of the cache.
    MotionWorker worker = bodies->workers.items[thread];
    float step_cm = bodies->crowd.row_extremes.items[row].max_speed * TICK_SECONDS;
    worker.longest_step_cm = float_max(worker.longest_step_cm, step_cm);
    while (span.first < span.end) {
        move_run(world, row, take(&span, RUN_LENGTH), &worker);
    }
    bodies->workers.items[thread] = worker;
}

void bodies_move(World *world)
{
    Bodies *bodies = bodies_of(world);
    assert(bodies->is_steered);
    ARRAY_RESIZE(&bodies->workers, workers_count(world->options.workers));
    workers_run(crowd_workers(&bodies->crowd, world->options.workers),
                bodies->crowd.grid.rows.count, move_row, world);

    for (uint32_t i = 0; i < bodies->workers.count; i++) {
        MotionWorker *worker = &bodies->workers.items[i];
        world->totals.contacts += worker->contacts;
        bodies->search.longest_step_cm =
            float_max(bodies->search.longest_step_cm, worker->longest_step_cm);
        *worker = (MotionWorker){.edges = worker->edges};
    }
    for (; bodies->disturbed.count > 0; bodies->disturbed.count--) {
        Slot slot = bodies->disturbed.items[bodies->disturbed.count - 1];
        bodies->flags.items[slot] &= (uint8_t)~BODY_WAS_DISTURBED;
    }
    while (bodies->pulls.count > 0) {
        TABLE_REMOVE(&bodies->pulls, bodies->pulls.items[bodies->pulls.count - 1].slot);
    }
    bodies->is_steered = bodies->pool.keeps_unused = bodies->search.loose_is_sorted = false;
}
