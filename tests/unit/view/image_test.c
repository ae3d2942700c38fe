#include "unit/testing.h"

#include "base/random.h"
#include "geometry/trig.h"
#include "unit/memory_cap.h"
#include "view/art/tile_map.h"
#include "view/paint/mosaic.h"

enum {
    SIDE_PX = 48
};

static const char HALVES[] =
    "<svg width='20' height='10'><rect width='10' height='10' fill='#f00'/>"
    "<rect x='10' width='10' height='10' fill='#00f'/></svg>";

static Image any_image(Random *random, Border border)
{
    Image image = image_make(1 + (int)random_below(random, 9), 1 + (int)random_below(random, 9));
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            image_row(&image, y)[x] = 0xFF000000 | random_below(random, 1 << 24);
        }
    }
    image_set_border(&image, border);
    return image;
}

static void each_pixel_shows_the_part_of_the_image_that_lies_under_it(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 300; seed++) {
        Random random = random_stream(seed, 0);
        Image image = any_image(&random, BORDER_SAME);
        Vec2 direction = trig_direction(random_between(&random, 0, 360));
        float width = random_between(&random, 3, 90), height = random_between(&random, 3, 90);
        height *= seed % 2 ? -1 : 1;
        Quad quad = {.across = vec2_scale(direction, width),
                     .down = vec2_rotate((Vec2){0, height}, direction)};
        quad.corner.x = random_between(&random, -10, SIDE_PX + 10);
        quad.corner.y = random_between(&random, -10, SIDE_PX + 10);
        Canvas canvas = {0};
        canvas_resize(&canvas, SIDE_PX, SIDE_PX);
        canvas_image(&canvas, &image, quad, FILTER_NEAREST, 0xFFFFFFFF);
        for (int i = 0; i < SIDE_PX * SIDE_PX; i++) {
            int column = i % SIDE_PX, row = i / SIDE_PX;
            Vec2 centre = {(float)column + 0.5f, (float)row + 0.5f};
            Vec2 own = vec2_unrotate(vec2_subtract(centre, quad.corner), direction);
            double u = own.x / width * image.width, v = own.y / height * image.height;
            if (fabs(u - round(u)) > 1e-3 && fabs(v - round(v)) > 1e-3) {
                bool is_inside = u > 0 && u < image.width && v > 0 && v < image.height;
                assert_int_equal(canvas.pixels[i],
                                 is_inside ? image_row(&image, (int)v)[(int)u] : 0);
            }
        }
        canvas_free(&canvas);
        image_free(&image);
    }
}

static void a_pattern_repeats_from_its_corner(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 30; seed++) {
        Random random = random_stream(seed, 0);
        Image image = any_image(&random, BORDER_REPEAT);
        Canvas canvas = {0};
        canvas_resize(&canvas, SIDE_PX, SIDE_PX);
        brush_trace_box((Brush){&canvas, {0, 0}, {1, 0}, 1}, (Box){{-1, -1}, {99, 99}});
        Quad quad = {{-1000, 2520}, {(float)image.width, 0}, {0, (float)image.height}};
        canvas_fill_image(&canvas, &image, quad, 0xFFFFFFFF);
        for (int i = 0; i < SIDE_PX * SIDE_PX; i++) {
            int x = (i % SIDE_PX + 1000) % image.width, y = i / SIDE_PX % image.height;
            assert_in_range(canvas.pixels[i] >> 16 & 0xFF,
                            fmax((image_row(&image, y)[x] >> 16 & 0xFF) - 2.0, 0),
                            (image_row(&image, y)[x] >> 16 & 0xFF) + 2);
        }
        canvas_free(&canvas);
        image_free(&image);
    }
}

static void only_magenta_takes_a_dye(void **state)
{
    (void)state;
    const Colour before[] = {0xFFFF00FF, 0xFF800080, 0xFFFF80FF, 0x80800080, 0xFFC08040};
    const Colour after[] = {0xFF2040C8, 0xFF102064, 0xFF90A0E4, 0x80102064, 0xFFC08040};
    Image image = image_make(5, 1);
    memcpy(image_row(&image, 0), before, sizeof before);
    image_dye(&image, 0xFF2040C8);
    assert_memory_equal(image_row(&image, 0), after, sizeof after);
    image_free(&image);
}

static void no_file_decodes_to_more_than_it_was_said_to_be(void **state)
{
    (void)state;
    static const uint8_t HUGE_PNG[] =
        "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\xff\0\0\0\xff\0\x08\x06\0\0\0....";
    static const uint8_t HUGE_SVG[] = "<svg width='900000' height='900000'></svg>";
    Album album = {0};
    Picture picture = {1, HUGE_PNG, sizeof HUGE_PNG - 1, 8, 8, false, false};
    Cutting cutting = {.picture = &picture, .area = {{0, 0}, {8, 8}}};
    assert_null(album_get(&album, cutting, 1).pixels);
    picture = (Picture){2, HUGE_SVG, sizeof HUGE_SVG - 1, 8, 8, true, false};
    assert_in_range(album_get(&album, cutting, 1).width, 8, 9);
    assert_in_range(album_get(&album, cutting, 1e9f).width, 1000, 1500);
    album_free(&album);
}

// Gives the backdrop one sheet, whose left half is red and whose right half is blue.
static void open_map(TileMap *map, WireBackdrop wire, Album *album, Bytes *packed, ArtFile files[2])
{
    WireSheet sheet = DROVER__V1__SHEET__INIT;
    sheet.file = 1;
    sheet.width = 20;
    sheet.height = 10;
    wire.sheets = (WireSheet *[]){&sheet};
    wire.n_sheets = 1;
    codec_pack(&wire.base, packed);
    files[0] = (ArtFile){{{1}}, FILE_SVG, sizeof HALVES - 1, 20, 10, (const uint8_t *)HALVES};
    files[1] = (ArtFile){{{2}}, FILE_MAP, packed->count, 0, 0, packed->items};
    tile_map_update(map, &(Art){.files = files, .file_count = 2, .map = 2}, album);
}

// 40 by 40 red tiles of 37 cm, some flipped.
static void open_red_floor(TileMap *map, Album *album, Bytes *packed, ArtFile files[2])
{
    WireStamp plain = DROVER__V1__STAMP__INIT;
    plain.width = plain.height = 10;
    WireStamp flipped = plain;
    plain.across_x = plain.down_y = flipped.x = flipped.across_y = 37;
    flipped.down_x = -37;
    uint32_t cells[40 * 40];
    for (uint32_t i = 0; i < 40 * 40; i++) {
        cells[i] = 1 + (i % 7 < 3);
    }
    WirePatch patch = DROVER__V1__PATCH__INIT;
    patch.step_x = patch.step_y = 37;
    patch.columns = patch.rows = 40;
    patch.cells = cells;
    patch.n_cells = (size_t)40 * 40;
    patch.tint = 0x80FFFFFF; // so that an overlap shows as well as a gap
    WireBackdrop wire = DROVER__V1__BACKDROP__INIT;
    wire.stamps = (WireStamp *[]){&plain, &flipped};
    wire.patches = (WirePatch *[]){&patch};
    wire.n_patches = 1;
    wire.n_stamps = 2;
    open_map(map, wire, album, packed, files);
}

static void paint_floor(Brush world, void *map)
{
    tile_map_draw(map, world, false);
}

static void tiles_have_no_seams_at_any_zoom_or_place(void **state)
{
    (void)state;
    TileMap map = {0};
    Album album = {0};
    Bytes packed = {0};
    ArtFile files[2];
    Mosaic mosaic = {0};
    open_red_floor(&map, &album, &packed, files);
    for (uint32_t seed = 0; seed < 200; seed++) {
        Random random = random_stream(seed / 4, 0);
        float scale = 0.012f * powf(400, random_unit(&random));
        int side = (int)float_min(SIDE_PX, 1000 * scale);
        random = random_stream(seed, 1);
        Vec2 origin = {-floorf(random_between(&random, 0, 400) * scale), 0};
        origin.y = -floorf(random_between(&random, 0, 400) * scale);
        Canvas canvas = {0};
        canvas_resize(&canvas, side, side);
        mosaic_draw(&mosaic, (Brush){&canvas, origin, {1, 0}, scale}, 1, paint_floor, &map);
        for (int i = 0; i < side * side; i++) {
            assert_int_equal(canvas.pixels[i], 0x80800000);
        }
        canvas_free(&canvas);
    }
    mosaic_free(&mosaic);
    tile_map_free(&map);
    album_free(&album);
    ARRAY_FREE(&packed);
}

// Each layer is one tile that covers the picture. They are red, but for the last, which is blue.
static Colour colour_of_layers(uint32_t count)
{
    WireStamp red = DROVER__V1__STAMP__INIT;
    red.width = red.height = 10;
    red.across_x = red.down_y = SIDE_PX;
    WireStamp blue = red;
    blue.left = 10;
    WirePatch below = DROVER__V1__PATCH__INIT;
    below.step_x = below.step_y = SIDE_PX;
    below.columns = below.rows = below.n_cells = 1;
    below.tint = 0xFFFFFFFF;
    WirePatch top = below, *layers[257];
    below.cells = (uint32_t[]){1};
    top.cells = (uint32_t[]){2};
    for (uint32_t i = 0; i < count; i++) {
        layers[i] = i + 1 < count ? &below : &top;
    }
    WireBackdrop wire = DROVER__V1__BACKDROP__INIT;
    wire.stamps = (WireStamp *[]){&red, &blue};
    wire.n_stamps = 2;
    wire.patches = layers;
    wire.n_patches = count;

    TileMap map = {0};
    Album album = {0};
    Bytes packed = {0};
    ArtFile files[2];
    Canvas canvas = {0};
    open_map(&map, wire, &album, &packed, files);
    canvas_resize(&canvas, SIDE_PX, SIDE_PX);
    tile_map_draw(&map, (Brush){&canvas, {0, 0}, {1, 0}, 1}, false);
    Colour middle = canvas.pixels[SIDE_PX / 2 * SIDE_PX + SIDE_PX / 2];
    canvas_free(&canvas);
    tile_map_free(&map);
    album_free(&album);
    ARRAY_FREE(&packed);
    return middle;
}

static void layers_are_drawn_until_they_have_covered_the_picture_256_times(void **state)
{
    (void)state;
    assert_int_equal(colour_of_layers(256), 0xFF0000FF);
    assert_int_equal(colour_of_layers(257), 0xFFFF0000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pixel_shows_the_part_of_the_image_that_lies_under_it),
        cmocka_unit_test(a_pattern_repeats_from_its_corner),
        cmocka_unit_test(only_magenta_takes_a_dye),
        cmocka_unit_test(no_file_decodes_to_more_than_it_was_said_to_be),
        cmocka_unit_test(tiles_have_no_seams_at_any_zoom_or_place),
        cmocka_unit_test(layers_are_drawn_until_they_have_covered_the_picture_256_times),
    };
    cap_memory(512);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
