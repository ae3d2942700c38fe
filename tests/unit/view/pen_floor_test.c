// A pen's floor is drawn, and counts as in view, just where its heading puts it.

#include "unit/testing.h"

#include "base/random.h"
#include "view/art/scenery.h"
#include "view/picture/sight.h"

enum {
    SIDE_PIXELS = 80,
    PIXEL_CM = 50,
};

static Figure any_pen(Random *random)
{
    Figure pen = {.heading = random_between(random, -180, 180)};
    pen.half_width = random_between(random, 200, 2500);
    pen.half_height = random_between(random, 200, 2500);
    pen.pose.position.x = random_between(random, -2000, 6000);
    pen.pose.position.y = random_between(random, -2000, 6000);
    return pen;
}

// Negative inside.
static double outside_cm(const Figure *pen, Vec2 point)
{
    double angle = pen->heading * M_PI / 180;
    Vec2 offset = vec2_subtract(point, pen->pose.position);
    return fmax(fabs(offset.x * cos(angle) + offset.y * sin(angle)) - pen->half_width,
                fabs(offset.y * cos(angle) - offset.x * sin(angle)) - pen->half_height);
}

static void floor_covers_the_turned_rectangle_and_nothing_else(void **state)
{
    (void)state;
    Gallery *gallery = gallery_open();
    for (uint32_t seed = 0; seed < 100; seed++) {
        Random random = random_stream(seed, 0);
        Figure pen = any_pen(&random);
        Canvas canvas = {0};
        canvas_resize(&canvas, SIDE_PIXELS, SIDE_PIXELS);
        const Colour blank = canvas.pixels[0];
        Brush world = {&canvas, {0, 0}, {1, 0}, 1.0f / PIXEL_CM};
        scenery_draw_pen(gallery, world,
                         &(PenFloor){.area = figure_floor(&pen), .colour = 0xFF0000FF}, 0);

        double nearest_cm = INFINITY;
        for (int y = 0; y < SIDE_PIXELS; y++) {
            for (int x = 0; x < SIDE_PIXELS; x++) {
                Vec2 at = vec2_scale((Vec2){(float)x + 0.5f, (float)y + 0.5f}, PIXEL_CM);
                double out_cm = outside_cm(&pen, at);
                nearest_cm = fmin(nearest_cm, out_cm);
                if (fabs(out_cm) > 2 * PIXEL_CM) {
                    assert_int_equal(canvas.pixels[y * SIDE_PIXELS + x] != blank, out_cm < 0);
                }
            }
        }
        if (nearest_cm < 0 || nearest_cm > PIXEL_CM) {
            assert_int_equal(oriented_box_overlaps(figure_floor(&pen), brush_bounds(world)),
                             nearest_cm < 0);
        }
        canvas_free(&canvas);
    }
    gallery_close(gallery);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floor_covers_the_turned_rectangle_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
