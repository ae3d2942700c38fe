#include "unit/testing.h"

#include <string.h>

#include "base/hash.h"
#include "base/memory.h"
#include "view/art/palette.h"
#include "view/hud/graph.h"
#include "view/hud/scores.h"
#include "view/picture/camera.h"
#include "view/picture/sight.h"

typedef struct Vec3 {
    float x, y, z;
} Vec3;

static float vec3_dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static uint64_t portrait(const Gallery *gallery, Pose pose)
{
    Canvas canvas = {0};
    canvas_resize(&canvas, 100, 100);
    pose.radius = 50;
    pose.facing = (Vec2){1, 0};
    looks_draw(gallery, (Brush){&canvas, {50, 50}, {1, 0}, 0.2f}, &pose);
    uint64_t hash = hash_bytes(0, canvas.pixels, sizeof(Colour) * 100 * 100);
    canvas_free(&canvas);
    return hash;
}

static void every_look_has_a_picture_of_its_own_and_the_dyed_ones_take_a_colour(void **state)
{
    (void)state;
    Gallery *gallery = gallery_open();
    uint64_t portraits[LOOK_COUNT];
    for (Look look = 0; look < LOOK_COUNT; look++) {
        portraits[look] = portrait(gallery, (Pose){.look = look, .colour = 0xFF123456});
        if (look <= LOOK_MARKER || gallery->looks[look].is_dyed) {
            assert_int_not_equal(portraits[look], portrait(gallery, (Pose){.look = look}));
        }
        for (Look other = 0; other < look; other++) {
            assert_int_not_equal(portraits[look], portraits[other]);
        }
    }
    gallery_close(gallery);
}

static void walking_and_braking_show(void **state)
{
    (void)state;
    Gallery *gallery = gallery_open();
    for (Look look = LOOK_BALL; look <= LOOK_PERSON; look++) {
        Pose pose = {.look = look, .walked = gallery->looks[look].radii * 50 * 0.3f};
        uint64_t standing = portrait(gallery, (Pose){.look = look});
        assert_int_equal(portrait(gallery, pose), standing);
        pose.is_walking = true;
        assert_int_not_equal(portrait(gallery, pose), standing);
    }
    assert_int_not_equal(portrait(gallery, (Pose){.look = LOOK_CAR}),
                         portrait(gallery, (Pose){.look = LOOK_CAR, .braking = true}));
    gallery_close(gallery);
}

static void no_tracks_are_worn_under_a_map_that_is_yet_to_come(void **state)
{
    (void)state;
    Gallery *gallery = gallery_open();
    assert_true(gallery->wears_tracks);
    ArtFile awaited = {.type = FILE_MAP, .size = 100};
    gallery_update(gallery, &(Art){.files = &awaited, .file_count = 1, .map = 1});
    assert_false(gallery->wears_tracks);
    gallery_update(gallery, &(Art){.ground = 0xFF123456});
    assert_false(gallery->wears_tracks);
    gallery_close(gallery);
}

static void a_figure_keeps_walking_from_frame_to_frame(void **state)
{
    (void)state;
    Sight sight = {0};
    Figure sheep = {.id = 7,
                    .components = COMPONENT_BIT(COMPONENT_FLOCK),
                    .pose.radius = 50,
                    .velocity = {0, 200}};
    float first = 0;
    for (int i = 0; i <= 20; i++) {
        sheep.pose.position.y = 8.0f * (float)i;
        sight_begin(&sight);
        sight_add(&sight, sheep, 0.04f);
        first = i == 0 ? sight_find(&sight, 7)->pose.walked : first;
    }
    const Pose *pose = &sight_find(&sight, 7)->pose;
    assert_near(pose->walked - first, 160, 1e-2);
    assert_near(pose->facing.y, 1, 1e-3);
    sight_free(&sight);
}

static double lab_curve(double t)
{
    return t > 0.008856 ? cbrt(t) : 7.787 * t + 16.0 / 116;
}

// In CIELAB, as seen through a matrix on linear RGB.
static Vec3 perceived(Colour colour, const Vec3 eye[3])
{
    float linear[3];
    for (int i = 0; i < 3; i++) {
        float value = (float)(colour >> (16 - 8 * i) & 0xFF) / 255;
        linear[i] = value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
    }
    Vec3 rgb = {linear[0], linear[1], linear[2]};
    rgb = (Vec3){float_clamp(vec3_dot(eye[0], rgb), 0, 1), float_clamp(vec3_dot(eye[1], rgb), 0, 1),
                 float_clamp(vec3_dot(eye[2], rgb), 0, 1)};
    double x = lab_curve(vec3_dot((Vec3){0.4339f, 0.3762f, 0.1899f}, rgb));
    double y = lab_curve(vec3_dot((Vec3){0.2126f, 0.7152f, 0.0722f}, rgb));
    double z = lab_curve(vec3_dot((Vec3){0.0177f, 0.1095f, 0.8728f}, rgb));
    return (Vec3){116 * y - 16, 500 * (x - y), 200 * (y - z)};
}

// The least difference between two colours for any of these eyes; about 2 is just noticeable.
static float worst_difference(Colour a, Colour b)
{
    // Full sight; then Machado, Oliveira and Fernandes (2009) for each missing kind of cone.
    static const Vec3 EYES[][3] = {
        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
        {{0.152f, 1.053f, -0.205f}, {0.115f, 0.786f, 0.099f}, {-0.004f, -0.048f, 1.052f}},
        {{0.367f, 0.861f, -0.228f}, {0.280f, 0.673f, 0.047f}, {-0.012f, 0.043f, 0.969f}},
        {{1.256f, -0.077f, -0.179f}, {-0.078f, 0.931f, 0.148f}, {0.005f, 0.691f, 0.304f}},
    };
    float worst = INFINITY;
    for (size_t i = 0; i < COUNT_OF(EYES); i++) {
        Vec3 p = perceived(a, EYES[i]);
        Vec3 q = perceived(b, EYES[i]);
        Vec3 gap = {p.x - q.x, p.y - q.y, p.z - q.z};
        worst = float_min(worst, sqrtf(vec3_dot(gap, gap)));
    }
    return worst;
}

static void colour_blind_players_can_tell_the_teams_apart(void **state)
{
    (void)state;
    const Standing standing = {.team_count = LIMIT_TEAMS};
    assert_true(worst_difference(0xFFCC4422, 0xFF668811) < 15); // a red and a green do fail
    assert_true(worst_difference(palette_team(&standing, 0), palette_team(&standing, 1)) > 50);
    for (uint32_t a = 0; a < LIMIT_TEAMS; a++) {
        for (uint32_t b = 0; b < a; b++) {
            assert_true(worst_difference(palette_team(&standing, a), palette_team(&standing, b)) >
                        15);
        }
    }
}

static void a_team_named_for_a_colour_wears_it_alone(void **state)
{
    (void)state;
    const Standing plain = {.team_count = 3};
    const Standing named = {.team_count = 3, .teams = {{"Rams", 0}, {"BLUE", 0}, {"Ewes", 0}}};
    assert_int_equal(palette_team(&named, 1), palette_team(&plain, 0));
    assert_int_equal(palette_team(&named, 0), palette_team(&plain, 1));
    assert_int_equal(palette_team(&named, 2), palette_team(&plain, 2));
}

static void the_result_names_the_winner(void **state)
{
    (void)state;
    const struct {
        Standing standing;
        const char *text;
    } cases[] = {
        {{.team_count = 3, .teams = {{"A", 4}, {"B%s", 9}, {"C", 4}}}, "B%s wins!"},
        {{.team_count = 3, .teams = {{"A", 9}, {"B", 2}, {"C", 9}}}, "A draw"},
        {{.team_count = 1, .goal = 180, .penned = 180}, "The flock is home!"},
        {{.team_count = 1, .goal = 180, .penned = 179}, "The round is over"},
        {{.team_count = 1, .goal = 1, .penned = 1, .result = {.outcome = OUTCOME_LOST}},
         "You lose"},
        {{.team_count = 1, .result = {.outcome = OUTCOME_WON}}, "You win!"},
        {{.team_count = 2, .teams = {{"A", 9}, {"B", 2}}, .result = {OUTCOME_TEAM_WON, 1, ""}},
         "B wins!"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[64];
        scores_describe_result(&cases[i].standing, (Victor){0}, text, sizeof text);
        assert_string_equal(text, cases[i].text);
    }
    const Standing alone = {.team_count = 1, .result = {OUTCOME_PLAYER_WON, 70, ""}};
    const Victor victors[] = {{"Ada", false}, {"Ada", true}, {NULL, false}};
    const char *const texts[] = {"Ada wins!", "You win!", "Another player wins!"};
    for (size_t i = 0; i < COUNT_OF(victors); i++) {
        char text[64];
        scores_describe_result(&alone, victors[i], text, sizeof text);
        assert_string_equal(text, texts[i]);
    }
}

static void the_camera_eases_alike_at_any_frame_rate(void **state)
{
    (void)state;
    Camera slow = {.span_cm = 4000, .placed = true};
    Camera fast = slow;
    for (int i = 0; i < 48; i++) {
        camera_follow(&fast, (Vec2){1000, 0}, 1.0f / 240);
        if (i % 8 == 0) {
            camera_follow(&slow, (Vec2){1000, 0}, 1.0f / 30);
        }
    }
    assert_in_range((int)slow.centre.x, 100, 900);
    assert_near(fast.centre.x, slow.centre.x, 0.1);
}

static void the_camera_shows_no_more_than_is_replicated(void **state)
{
    (void)state;
    Camera camera = {.wanted_span_cm = 9000};
    camera_keep_within(&camera, 5000, (Vec2){6000, 7000}, 4.0f / 3);
    assert_near(camera.wanted_span_cm, 9000, 0);
    camera_keep_within(&camera, 5000, (Vec2){70000, 70000}, 4.0f / 3);
    assert_near(camera.wanted_span_cm, 6000, 0.01); // the corners are 4,000 across and 3,000 down
}

static void the_graph_shows_rates_and_the_worst_error(void **state)
{
    (void)state;
    Graph graph = {0};
    graph_update(&graph, &(SessionStatus){.bytes_received = 9000, .frames_applied = 50}, 10);
    graph_update(&graph, &(SessionStatus){.prediction_error_cm = 7}, 10.2);
    graph_update(
        &graph, &(SessionStatus){.bytes_received = 10500, .frames_applied = 62, .frames_missed = 3},
        10.5);
    assert_near(graph.samples[SERIES_KILOBYTES_S][GRAPH_SAMPLES - 1], 3, 1e-4);
    assert_near(graph.samples[SERIES_LOSS_PERCENT][GRAPH_SAMPLES - 1], 20, 1e-4);
    assert_near(graph.samples[SERIES_ERROR_CM][GRAPH_SAMPLES - 1], 7, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_look_has_a_picture_of_its_own_and_the_dyed_ones_take_a_colour),
        cmocka_unit_test(walking_and_braking_show),
        cmocka_unit_test(no_tracks_are_worn_under_a_map_that_is_yet_to_come),
        cmocka_unit_test(a_figure_keeps_walking_from_frame_to_frame),
        cmocka_unit_test(colour_blind_players_can_tell_the_teams_apart),
        cmocka_unit_test(a_team_named_for_a_colour_wears_it_alone),
        cmocka_unit_test(the_result_names_the_winner),
        cmocka_unit_test(the_camera_eases_alike_at_any_frame_rate),
        cmocka_unit_test(the_camera_shows_no_more_than_is_replicated),
        cmocka_unit_test(the_graph_shows_rates_and_the_worst_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
