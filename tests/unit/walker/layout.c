#include "unit/walker/layout.h"

#include <stdio.h>

Layout layout_begin(float width, float height)
{
    Layout layout = {0};
    layout.text = arena_format(&layout.arena, "world: {size: [%g, %g]}\nactors:\n", width, height);
    return layout;
}

void layout_add(Layout *layout, const char *format, ...)
{
    char keys[2048];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(keys, sizeof keys, format, arguments);
    va_end(arguments);
    assert_in_range(length, 1, sizeof keys - 1);
    layout->text = arena_format(&layout->arena, "%s- {%s}\n", layout->text, keys);
}

void layout_add_block(Layout *layout, Box box)
{
    Vec2 centre = vec2_lerp(box.min, box.max, 0.5f), half = vec2_subtract(box.max, centre);
    layout_add(layout,
               "at: [%g, %g], obstacle: {shape: rectangle, half_width: %g, half_height: %g}",
               centre.x, centre.y, half.x, half.y);
}

Rig layout_open(Layout *layout)
{
    if (getenv("DROVER_LAYOUT")) {
        puts(layout->text); // to look at with `drover serve`
    }
    Rig rig = rig_open(layout->text, NULL);
    arena_free(&layout->arena);
    return rig;
}

Seeds layout_seeds(uint64_t usual)
{
    const char *chosen = getenv("DROVER_LAYOUT");
    if (chosen) {
        uint64_t seed = strtoull(chosen, NULL, 10);
        return (Seeds){seed, seed + 1};
    }
    const char *many = getenv("DROVER_LAYOUTS");
    return (Seeds){0, many ? strtoull(many, NULL, 10) : usual};
}

static bool is_walker(const View *view, Slot slot)
{
    ComponentSet components = view->actors.items[slot].components;
    return components & COMPONENT_BIT(COMPONENT_ROUTE) &&
           !(components & COMPONENT_BIT(COMPONENT_VEHICLE));
}

static void assert_apart(const View *view)
{
    for (Slot a = 0; a < view->actors.count; a++) {
        for (Slot b = 0; b < a && is_walker(view, a); b++) {
            float radii = view->actors.items[a].radius + view->actors.items[b].radius;
            assert_true(!is_walker(view, b) ||
                        vec2_distance(view->motions.items[a].position,
                                      view->motions.items[b].position) > radii / 2);
        }
    }
}

double run_until_arrivals(Rig *rig, uint32_t arrivals, double most_seconds)
{
    while (rig_count(rig, EVENT_ARRIVE, NULL) < arrivals) {
        if ((double)rig->view->tick > most_seconds * TICKS_PER_SECOND) {
            fail_msg("%u of %u arrivals after %.1f s", rig_count(rig, EVENT_ARRIVE, NULL), arrivals,
                     most_seconds);
        }
        rig_run(rig, 3);
        assert_apart(rig->view);
    }
    return (double)rig->view->tick / TICKS_PER_SECOND;
}

void assert_still_for(Rig *rig, uint32_t seconds)
{
    for (uint32_t tick = 0; tick < seconds * TICKS_PER_SECOND; tick++) {
        rig_run(rig, 1);
        for (Slot slot = 0; slot < rig->view->actors.count; slot++) {
            assert_true(!is_walker(rig->view, slot) ||
                        vec2_equal(rig->view->motions.items[slot].velocity, (Vec2){0}));
        }
    }
}
