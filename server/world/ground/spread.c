#include "world/ground/spread.h"

#include "geometry/trig.h"
#include "world/actor/actor.h"
#include "world/ground/world_ground.h"

enum {
    MOST_DRAWS = 32
};

Vec2 spread_pick(const World *world, Slot about, Spread spread, Random *random)
{
    Vec2 unit;
    do {
        unit.x = random_between(random, -1, 1);
        unit.y = random_between(random, -1, 1);
    } while (spread.radius > 0 && vec2_dot(unit, unit) > 1);

    Vec2 offset = spread.radius > 0
                      ? vec2_scale(unit, spread.radius)
                      : (Vec2){unit.x * spread.size.x / 2, unit.y * spread.size.y / 2};
    if (about == NO_SLOT) {
        return vec2_add_scaled(offset, world->scene->size, 0.5f);
    }
    Vec2 facing = trig_direction(world->headings.items[about]);
    return vec2_add(actor_position(world, about), vec2_rotate(offset, facing));
}

bool spread_pick_free(const World *world, Slot about, Spread spread, float radius, Random *random,
                      Vec2 *spot)
{
    Vec2 drawn;
    for (int draw = 0; draw < MOST_DRAWS; draw++) {
        drawn = spread_pick(world, about, spread, random);
        if (ground_is_free(world_ground(world), drawn, radius, NO_SLOT)) {
            *spot = drawn;
            return true;
        }
    }
    return ground_nearest_free(world_ground(world), drawn, radius, NO_SLOT, spot);
}
