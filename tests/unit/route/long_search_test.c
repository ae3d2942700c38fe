// Paths whose searches take a little less than their budgets in docs/limits.md, and a little more.
//
// A wall runs the length of a wood, with one door at its east end. A search for the way to the far
// side looks behind every tree up to the door, so it costs the more the farther west it starts.
// Searches with no budget show where to start.

#include "bot_script/walk.h"
#include "motion/herder.h"
#include "unit/memory_cap.h"
#include "unit/world/rig.h"
#include "world/ground/world_ground.h"

// In tiles of a metre. From the north come the wood, a road, the wall and a field.
enum {
    COLUMNS = 500,
    WOOD_ROWS = 80,
    WALL_ROW = WOOD_ROWS + 14,
    ROWS = WALL_ROW + 40,
    DOOR_COLUMN = COLUMNS - 20,
    // Between two trees, and in the door. Only the tightest of a vehicle's ways fits.
    GAP = 3,
};

// A car that faces the wall from the start is too near to drive on, so it searches from there.
static const float WALL_Y = 100 * WALL_ROW, START_Y = WALL_Y - 300, GOAL_Y = WALL_Y + 2000;
static const float HERDER_RADIUS_CM = 50, VEHICLE_RADIUS_CM = 110;

static char tile_at(int column, int row)
{
    bool is_tree = row < WOOD_ROWS && row % (GAP + 1) == GAP && column % (GAP + 1) == GAP;
    bool is_wall = row == WALL_ROW && (column < DOOR_COLUMN || column >= DOOR_COLUMN + GAP);
    return is_tree || is_wall ? '@' : '.';
}

// Its one actor, "me", runs the script.
static Rig open_wood(const char *script)
{
    Arena arena = {0};
    const size_t size = (size_t)ROWS * (COLUMNS + 1) + 1;
    char *tiles = ARENA_NEW(&arena, char, size), *at = tiles;
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            *at++ = tile_at(column, row);
        }
        *at++ = '\n';
    }
    *at = '\0';
    const char *map = arena_format(&arena, "height %d\nwidth %d\nmap\n%s", ROWS, COLUMNS, tiles);
    Rig rig = rig_open("world: {map: wood.map}\nactors: [{name: me, script: me.lua}]", "me.lua",
                       script, "wood.map", map, NULL);
    arena_free(&arena);
    return rig;
}

static NavPath cross_wall(Nav *nav, float x, float radius)
{
    NavPath path =
        nav_find_path(nav, (NavQuery){{x, START_Y}, {x, GOAL_Y}, radius, .walker = NO_SLOT});
    assert_int_equal(path.result, NAV_FOUND);
    return path;
}

// Where the search takes that many steps, to within 2%.
static float start_costing(Nav *nav, float radius, double steps)
{
    int west = 1000, east = 100 * DOOR_COLUMN;
    for (;;) {
        assert_true(west + 1 < east);
        int x = (west + east) / 2;
        double share = cross_wall(nav, (float)x, radius).steps / steps;
        if (fabs(share - 1) < 0.02) {
            return (float)x;
        }
        *(share > 1 ? &west : &east) = x;
    }
}

static void call(Rig *rig, const char *function, float x, int count)
{
    rig_do(rig, arena_format(&rig->arena, "{do: set, actors: me, properties: {x: %f, count: %d}}",
                             x, count));
    rig->log.count = 0;
    rig_do(rig, arena_format(&rig->arena, "{do: call, actors: me, function: %s}", function));
}

static void path_length_takes_125000_steps_and_each_is_an_instruction(void **state)
{
    Rig rig = open_wood(arena_format(*state,
                                     "return {measure = function(self)\n"
                                     "  local x, length = self:get('x')\n"
                                     "  for _ = 1, self:get('count') do\n"
                                     "    length = world.path_length(x, %f, x, %f, %f) end\n"
                                     "  print(length) end}",
                                     START_Y, GOAL_Y, HERDER_RADIUS_CM));
    Nav *nav = world_nav(rig.world);
    float near = start_costing(nav, HERDER_RADIUS_CM, 0.95 * 125000);
    call(&rig, "measure", start_costing(nav, HERDER_RADIUS_CM, 1.05 * 125000), 1);
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "nil");

    // Eight such searches fit in a call's 1,000,000 instructions.
    call(&rig, "measure", near, 8);
    double along = 100 * DOOR_COLUMN - near;
    double by_door = hypot(along, WALL_Y - START_Y) + hypot(along, GOAL_Y - WALL_Y);
    assert_near(strtod(rig_texts(&rig, EVENT_PRINT, NULL), NULL), by_door + 250, 150);
    call(&rig, "measure", near, 9);
    assert_contains(rig_texts(&rig, EVENT_SCRIPT_ERROR, "me"), "more than 1000000 instructions");
    rig_close(&rig);
}

// Returns where the car is when it has arrived, or has said that it is blocked.
static Vec2 drive_across(Rig *rig, float x)
{
    call(rig, "send", x, 1);
    Tick end = rig->view->tick + (Tick)180 * TICKS_PER_SECOND;
    while (rig_count(rig, EVENT_ARRIVE, "car") + rig_count(rig, EVENT_BLOCKED, "car") == 0) {
        assert_true(rig->view->tick < end);
        rig_run(rig, 1);
    }
    return rig_position(rig, "car");
}

static void a_vehicles_way_round_walls_takes_200000_steps(void **state)
{
    Rig rig = open_wood(arena_format(*state,
                                     "return {send = function(self) local x = self:get('x')\n"
                                     "  world.spawn{name = 'car', at = {x, %f}, heading = 90,\n"
                                     "    vehicle = {}, route = {}}:act('go_to', {to = {x, %f}})\n"
                                     "end}",
                                     START_Y, GOAL_Y));
    Nav *nav = world_nav(rig.world);
    float near = start_costing(nav, VEHICLE_RADIUS_CM, 0.95 * 200000);
    float far = start_costing(nav, VEHICLE_RADIUS_CM, 1.05 * 200000);
    assert_true(drive_across(&rig, near).y > WALL_Y);
    assert_int_equal(rig_count(&rig, EVENT_BLOCKED, "car"), 0);
    rig_do(&rig, "{do: destroy, actors: car}");
    assert_true(drive_across(&rig, far).y < WALL_Y);
    assert_int_equal(rig_count(&rig, EVENT_BLOCKED, "car"), 1);
    rig_close(&rig);
}

static void list_nobody(void *context, const ActorFilter *filter, bool wants_positions,
                        ListedActors *found)
{
    (void)context, (void)filter, (void)wants_positions, (void)found;
}

// Steers the bot of the view until its walk has ended. Nothing but its path keeps it off the walls.
static WalkState walk_across(BotView *view, KnownGround *ground, float x)
{
    Walk walk = {0};
    SeenActor *self = &view->self;
    self->motion = (Motion){.position = {x, START_Y}};
    walk_set_goal(&walk, (Vec2){x, GOAL_Y}, view, ground);
    const Barriers none = {.world_size = view->world_size};
    for (int turn = 0; walk_state(&walk, view) == WALK_UNDER_WAY; turn++) {
        assert_true(turn < 180 * TICKS_PER_SECOND);
        self->motion = herder_step(self->motion, walk_steer(&walk, view, ground), self->radius,
                                   self->max_speed, &none);
    }
    WalkState end = walk_state(&walk, view);
    walk_free(&walk);
    return end;
}

static void a_bots_path_takes_200000_steps_and_then_leads_as_near_as_it_can(void **state)
{
    (void)state;
    Rig rig = open_wood("return {}");
    BotView view = {.port = &(BotPort){.list = list_nobody},
                    .self = {.radius = HERDER_RADIUS_CM, .max_speed = 900},
                    .scene_name = "wood",
                    .world_size = rig.scene->size,
                    .walls = rig.scene->walls,
                    .wall_count = rig.scene->wall_count};
    KnownGround ground = {0};
    known_ground_survey(&ground, &view);
    float near = start_costing(ground.nav, HERDER_RADIUS_CM, 0.95 * 200000);
    float far = start_costing(ground.nav, HERDER_RADIUS_CM, 1.05 * 200000);
    assert_int_equal(walk_across(&view, &ground, near), WALK_ARRIVED);
    assert_int_equal(walk_across(&view, &ground, far), WALK_BLOCKED);
    assert_near(view.self.motion.position.y, WALL_Y - HERDER_RADIUS_CM, 30);
    assert_near(view.self.motion.position.x, far, 1500); // the search goes by the mesh's corners
    known_ground_free(&ground);
    rig_close(&rig);
}

int main(void)
{
    Arena arena = {0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(path_length_takes_125000_steps_and_each_is_an_instruction,
                                  &arena),
        cmocka_unit_test_prestate(a_vehicles_way_round_walls_takes_200000_steps, &arena),
        cmocka_unit_test(a_bots_path_takes_200000_steps_and_then_leads_as_near_as_it_can),
    };
    cap_memory(128);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
