// What a Tiled map's pictures come to. The system tests compare them with Tiled's own.

#include "unit/memory_cap.h"
#include "unit/scene/loading.h"

#include <string.h>

#include "proto/backdrop_codec.h"
#include "scene/fingerprint.h"

#define SCENE                                                                                      \
    "world: {map: {file: m.tmx, solid: [w]}}\nkinds: {cow: {flock: {}}, pig: {look: wolf}}\n"
#define WALLS "<objectgroup name='w'/>"

// A map of 10-pixel tiles, with a tileset of 200 by 200 of them.
static void put_map(Loading *loading, const char *attributes, const char *layers)
{
    put_file(loading, "set.svg",
             "<svg xmlns='http://www.w3.org/2000/svg' width='2000' height='2000'/>");
    put_file(loading, "m.tmx",
             arena_format(&loading->arena,
                          "<map width='4' height='2' tilewidth='10' tileheight='10' %s>"
                          "<tileset firstgid='1' tilewidth='10' tileheight='10'>"
                          "<image source='set.svg'/></tileset>" WALLS "%s</map>",
                          attributes, layers));
}

static const WireBackdrop *backdrop_of(Loading *loading, const Scene *scene)
{
    const ArtFile *file = art_file(&scene->art, scene->art.map);
    return file ? backdrop_read(file->bytes, file->size, &loading->arena) : NULL;
}

static const WireBackdrop *paint(Loading *loading, const char *attributes, const char *layers)
{
    put_map(loading, attributes, layers);
    const WireBackdrop *backdrop = backdrop_of(loading, load(loading, SCENE));
    assert_string_equal(loading->report, "");
    assert_non_null(backdrop);
    return backdrop;
}

static const char *layer(Loading *loading, int width, int height, const char *tiles)
{
    return arena_format(&loading->arena,
                        "<layer width='%d' height='%d'><data encoding='csv'>%s</data></layer>",
                        width, height, tiles);
}

static void a_flipped_tile_is_cut_from_its_place_and_turned_in_its_cell(void **state)
{
    // The second tile of the second row, flipped along the diagonal and then left to right.
    const WireBackdrop *backdrop = paint(*state, "", layer(*state, 2, 1, "0,2684354762"));
    const WireStamp *stamp = backdrop->stamps[0];
    assert_true(stamp->left == 10 && stamp->top == 10 && stamp->width == 10);
    assert_true(stamp->x == 100 && stamp->y == 0);
    assert_true(stamp->across_x == 0 && stamp->across_y == 100);
    assert_true(stamp->down_x == -100 && stamp->down_y == 0);
    assert_true(backdrop->patches[0]->x == 100 && backdrop->shows_walls);
}

static void layers_above_come_last_and_groups_multiply_their_tints(void **state)
{
    const WireBackdrop *backdrop =
        paint(*state, "",
              "<group opacity='0.5' tintcolor='#ff8000'>"
              "<properties><property name='Above' type='bool' value='true'/></properties>"
              "<imagelayer opacity='0.4' tintcolor='#808080'><image source='set.svg'/></imagelayer>"
              "</group><imagelayer><image source='set.svg'/></imagelayer>");
    assert_true(!backdrop->patches[0]->above && backdrop->patches[1]->above);
    assert_int_equal(backdrop->patches[0]->tint, 0xFFFFFFFF);
    assert_int_equal(backdrop->patches[1]->tint, 0x33804000);
}

static void islands_far_apart_cost_only_their_own_cells(void **state)
{
    const WireBackdrop *backdrop = paint(*state, "infinite='1' renderorder='left-up'",
                                         "<layer><data encoding='csv'>"
                                         "<chunk x='-900' y='-900' width='2' height='1'>1,2</chunk>"
                                         "<chunk x='900' y='900' width='1' height='1'>3</chunk>"
                                         "</data></layer>");
    assert_int_equal(backdrop->n_patches, 2);
    const WirePatch *far = backdrop->patches[0], *near = backdrop->patches[1];
    assert_true(far->x == 180000 && far->y == 180000 && far->n_cells == 1);
    assert_true(near->x == 100 && near->y == 0 && near->step_x == -100 && near->n_cells == 2);
    assert_int_equal(backdrop->stamps[near->cells[0] - 1]->left, 10);
}

static const char ACTORS[] =
    "<imagelayer><image source='set.svg'/></imagelayer><objectgroup>"
    "<object name='cow' type='cow' gid='2' width='20' height='10' rotation='90'/>"
    "<object name='pig' type='pig' gid='2'/>"
    "<object name='door' type='obstacle' width='5' height='5'/>"
    "<object type='obstacle' width='5' height='5'/></objectgroup>";

static void an_actor_looks_like_its_tile_unless_it_has_a_look(void **state)
{
    put_map(*state, "", ACTORS);
    const Scene *scene = load(*state, SCENE);
    const WireBackdrop *backdrop = backdrop_of(*state, scene);
    assert_int_equal(backdrop->n_patches, 1);
    const WireTileLook *cow = backdrop->looks[0];
    assert_int_equal(find_actor(scene, "cow")->tile_look, cow->look);
    const WireStamp *stamp = backdrop->stamps[cow->stamp - 1];
    assert_near(stamp->x, -100, 1e-3);
    assert_near(stamp->y, -50, 1e-3);
    assert_near(stamp->across_x, 200, 1e-3);
    assert_int_equal(find_actor(scene, "pig")->tile_look, 0);
    assert_int_equal(find_actor(scene, "door")->tile_look, 0);

    const WireTileLook *unseen = backdrop->looks[backdrop->n_looks - 1];
    assert_int_equal(scene->actors.items[3]->tile_look, unseen->look);
    assert_int_equal(unseen->stamp, 0);
}

static void a_picture_that_is_wrong_is_a_warning_and_leaves_the_world_alone(void **state)
{
    Loading *loading = *state;
    put_map(loading, "", ACTORS);
    uint64_t structure = scene_structure(load(loading, SCENE));
    put_file(loading, "set.svg", "GIF89a");
    const Scene *scene = load(loading, SCENE);
    assert_non_null(strstr(loading->report, "warning: cannot use the image \"set.svg\""));
    assert_int_equal(scene_structure(scene), structure);
    assert_int_equal(scene->actors.items[3]->tile_look, 0);

    put_map(loading, "", "<imagelayer opacity='0,5'><image source='set.svg'/></imagelayer>");
    expect_problem(loading, SCENE, "warning: \"opacity\"");
    put_map(loading, "backgroundcolor='teal'", "");
    expect_problem(loading, SCENE, "warning: \"backgroundcolor\"");
}

static void walls_are_drawn_if_any_image_is_missing(void **state)
{
    Loading *loading = *state;
    put_map(loading, "",
            "<imagelayer><image source='set.svg'/></imagelayer>"
            "<imagelayer><image source='a.png'/></imagelayer>"
            "<imagelayer><image source='b.png'/></imagelayer>");
    assert_false(backdrop_of(loading, load(loading, SCENE))->shows_walls);
    assert_non_null(strstr(loading->report, "shown without it, and without 1 more"));
}

// The layers load whole, and with one more tile the map has no pictures.
static void expect_limit(Loading *loading, const char *at_limit, const char *what)
{
    paint(loading, "", at_limit);
    put_map(loading, "",
            arena_format(&loading->arena, "%s%s", at_limit, layer(loading, 1, 1, "40000")));
    assert_null(backdrop_of(loading, load(loading, SCENE)));
    assert_non_null(strstr(loading->report, what));
}

static void pictures_load_at_each_limit_and_are_left_out_past_it(void **state)
{
    Loading *loading = *state;
    const char *tiles =
        arena_format(&loading->arena, "%s%d", repeated(loading, "%d,", LIMIT_BACKDROP_STAMPS),
                     LIMIT_BACKDROP_STAMPS);
    expect_limit(loading, layer(loading, LIMIT_BACKDROP_STAMPS + 1, 1, tiles),
                 "past the limit of 16000 different tiles");
    expect_limit(loading, layer(loading, 2048, 1024, repeated(loading, "1,", LIMIT_BACKDROP_CELLS)),
                 "past the limit of 2097152 tiles");
    expect_limit(
        loading,
        arena_format(&loading->arena, "<objectgroup>%s</objectgroup>",
                     repeated(loading, "<object gid='1' x='%d'/>", LIMIT_BACKDROP_PATCHES)),
        "past the limit of 50000 layers and objects");
}

static void actors_past_the_last_look_keep_their_usual_one(void **state)
{
    Loading *loading = *state;
    put_map(loading, "",
            arena_format(&loading->arena, "<objectgroup>%s</objectgroup>",
                         repeated(loading, "<object type='cow' gid='1%d'/>", LIMIT_LOOKS + 1)));
    const Scene *scene = load(loading, SCENE);
    assert_int_equal(scene->actors.items[LIMIT_LOOKS - 1]->tile_look, LOOK_NUMBERS - 1);
    assert_int_equal(scene->actors.items[LIMIT_LOOKS]->tile_look, 0);
    assert_non_null(strstr(loading->report, "past the limit of 224 looks"));
}

// One file counts again for each colour that it is to lose.
static void a_map_may_have_1024_images(void **state)
{
    Loading *loading = *state;
    Bytes layers = {0};
    for (int i = 0; i < 1024; i++) {
        const char *one = arena_format(
            &loading->arena, "<imagelayer><image source='set.svg' trans='%06d'/></imagelayer>", i);
        bytes_append(&layers, one, strlen(one));
    }
    ARRAY_PUSH(&layers, '\0');
    expect_limit(loading, (const char *)layers.items, "past the limit of 1024 images");
    ARRAY_FREE(&layers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOADING_TEST(a_flipped_tile_is_cut_from_its_place_and_turned_in_its_cell),
        LOADING_TEST(layers_above_come_last_and_groups_multiply_their_tints),
        LOADING_TEST(islands_far_apart_cost_only_their_own_cells),
        LOADING_TEST(an_actor_looks_like_its_tile_unless_it_has_a_look),
        LOADING_TEST(a_picture_that_is_wrong_is_a_warning_and_leaves_the_world_alone),
        LOADING_TEST(walls_are_drawn_if_any_image_is_missing),
        LOADING_TEST(pictures_load_at_each_limit_and_are_left_out_past_it),
        LOADING_TEST(actors_past_the_last_look_keep_their_usual_one),
        LOADING_TEST(a_map_may_have_1024_images),
    };
    cap_memory(512);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
