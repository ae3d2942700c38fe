// Shapes are checked against point sampling, in white on black, on and across the canvas's borders.

#include "unit/testing.h"

#include "base/random.h"
#include "geometry/trig.h"
#include "view/paint/font.h"

enum {
    WIDTH = 23,
    HEIGHT = 17,
    SAMPLES = 16, // along each side of a pixel
    CORNERS = 7,
};

#define WHITE 0xFFFFFFFFU

typedef bool Contains(const void *shape, Vec2 point);

static Brush blank(Canvas *canvas, int width, int height)
{
    canvas_free(canvas);
    canvas_resize(canvas, width, height);
    return (Brush){canvas, {0, 0}, {1, 0}, 1};
}

static float brightness(const Canvas *canvas, int x, int y)
{
    return (float)(canvas->pixels[y * canvas->width + x] & 0xFF) / 255;
}

static void assert_covers(const Canvas *canvas, Contains *contains, const void *shape,
                          float tolerance)
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            float inside = 0;
            for (int row = 0; row < SAMPLES; row++) {
                for (int column = 0; column < SAMPLES; column++) {
                    inside += contains(
                        shape, (Vec2){x + (column + 0.5f) / SAMPLES, y + (row + 0.5f) / SAMPLES});
                }
            }
            assert_near(brightness(canvas, x, y), inside / (SAMPLES * SAMPLES), tolerance);
        }
    }
}

static Vec2 random_place(Random *random)
{
    float x = random_between(random, -6, WIDTH + 6);
    return (Vec2){x, random_between(random, -6, HEIGHT + 6)};
}

static bool polygon_contains(const void *shape, Vec2 point)
{
    const Vec2 *corners = shape;
    bool inside = false;
    for (int i = 0; i < CORNERS; i++) {
        Vec2 a = corners[i];
        Vec2 b = corners[(i + 1) % CORNERS];
        inside ^= (a.y > point.y) != (b.y > point.y) &&
                  point.x < a.x + (point.y - a.y) * (b.x - a.x) / (b.y - a.y);
    }
    return inside;
}

static void concave_polygons_cover_their_exact_area(void **state)
{
    (void)state;
    Canvas canvas = {0};
    Random random = random_stream(1, 0);
    for (int round = 0; round < 40; round++) {
        Vec2 centre = random_place(&random);
        Vec2 corners[CORNERS];
        for (int i = 0; i < CORNERS; i++) {
            Vec2 direction = trig_direction((round % 2 ? 360.0f : -360.0f) * i / CORNERS + round);
            corners[i] = vec2_add_scaled(centre, direction, random_between(&random, 2, 25));
        }
        brush_polygon(blank(&canvas, WIDTH, HEIGHT), corners, CORNERS, WHITE);
        assert_covers(&canvas, polygon_contains, corners, 0.045f);
    }
    canvas_free(&canvas);
}

static void abutting_polygons_leave_no_seam(void **state)
{
    (void)state;
    Canvas canvas = {0};
    Brush brush = blank(&canvas, WIDTH, HEIGHT);
    const Vec2 clockwise[] = {{-5, -5}, {7.3f, -5}, {15.6f, 30}, {-5, 30}};
    const Vec2 anticlockwise[] = {{7.3f, -5}, {15.6f, 30}, {40, 30}, {40, -5}};
    brush_trace(brush, clockwise, 4);
    brush_trace(brush, anticlockwise, 4);
    canvas_fill(&canvas, WHITE);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        assert_int_equal(canvas.pixels[i], WHITE);
    }
    canvas_free(&canvas);
}

// Everything from `inner` to `outer` away from a segment.
typedef struct Band {
    Vec2 from, to;
    float inner, outer;
} Band;

static bool band_contains(const void *shape, Vec2 point)
{
    const Band *band = shape;
    Vec2 along = vec2_subtract(band->to, band->from);
    float share =
        vec2_dot(vec2_subtract(point, band->from), along) / (vec2_dot(along, along) + 1e-9f);
    float distance =
        vec2_distance(point, vec2_lerp(band->from, band->to, float_clamp(share, 0, 1)));
    return distance >= band->inner && distance <= band->outer;
}

static void discs_rings_and_lines_have_smooth_edges_in_the_right_place(void **state)
{
    (void)state;
    Canvas canvas = {0};
    Random random = random_stream(2, 0);
    for (int round = 0; round < 30; round++) {
        Vec2 at = random_place(&random);
        Vec2 to = random_place(&random);
        float radius = random_between(&random, 3, 10);

        brush_disc(blank(&canvas, WIDTH, HEIGHT), at, radius, WHITE);
        assert_covers(&canvas, band_contains, &(Band){at, at, 0, radius}, 0.1f);
        brush_ring(blank(&canvas, WIDTH, HEIGHT), at, radius, 2, WHITE);
        assert_covers(&canvas, band_contains, &(Band){at, at, radius - 1, radius + 1}, 0.1f);
        brush_line(blank(&canvas, WIDTH, HEIGHT), at, to, radius, WHITE);
        assert_covers(&canvas, band_contains, &(Band){at, to, 0, radius / 2}, 0.1f);
    }
    canvas_free(&canvas);
}

static void long_text_is_cut_or_wrapped_between_characters(void **state)
{
    (void)state;
    Error error;
    Font *font = font_open(&error);
    assert_non_null(font);
    Canvas canvas = {0};
    Brush brush = blank(&canvas, 60, 20);
    TextStyle style = {.size = 14, .colour = WHITE, .max_width = 100};
    const char *text = "Åsa Öberg ööööööööööööööööööööööööööööööö";

    assert_in_range((int)font_draw(font, brush, (Vec2){-10, 2}, style, text), 80, 101);
    assert_near(font_draw(font, brush, (Vec2){0, 0}, style, ""), 0, 0);

    char line[64];
    const char *rest = font_wrap(font, brush, style, text, line, sizeof line);
    assert_string_equal(line, "Åsa Öberg");
    rest = font_wrap(font, brush, style, rest, line, sizeof line);
    assert_memory_equal(line, "öö", 4);
    assert_memory_equal(rest, "öö", 4);
    font_close(font);
    canvas_free(&canvas);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(concave_polygons_cover_their_exact_area),
        cmocka_unit_test(abutting_polygons_leave_no_seam),
        cmocka_unit_test(discs_rings_and_lines_have_smooth_edges_in_the_right_place),
        cmocka_unit_test(long_text_is_cut_or_wrapped_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
