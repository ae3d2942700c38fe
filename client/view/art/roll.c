#include "view/art/roll.h"

#include "base/random.h"

static Vec3 cross(Vec3 a, Vec3 b)
{
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static Vec3 add_scaled(Vec3 a, Vec3 b, float factor)
{
    return (Vec3){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static Roll normalised(Vec3 axis, float w)
{
    float shrink = 1 / sqrtf(vec3_dot(axis, axis) + w * w);
    return (Roll){add_scaled((Vec3){0}, axis, shrink), w * shrink};
}

Roll roll_random(uint64_t seed)
{
    Random random = random_stream(seed, 0);
    Vec3 axis;
    axis.x = random_between(&random, -1, 1);
    axis.y = random_between(&random, -1, 1);
    axis.z = random_between(&random, -1, 1);
    return normalised(axis, random_between(&random, 0.1f, 1));
}

Roll roll_along(Roll roll, Vec2 step, float radius)
{
    float distance = vec2_length(step);
    if (distance == 0 || radius <= 0) {
        return roll;
    }
    float half_angle = distance / radius / 2;
    Vec2 across = vec2_scale(vec2_perp(step), sinf(half_angle) / distance);
    Roll turn = {{across.x, across.y, 0}, cosf(half_angle)};

    Vec3 axis = add_scaled(cross(turn.axis, roll.axis), roll.axis, turn.w);
    return normalised(add_scaled(axis, turn.axis, roll.w),
                      turn.w * roll.w - vec3_dot(turn.axis, roll.axis));
}

Vec3 roll_apply(Roll roll, Vec3 point)
{
    Vec3 inner = add_scaled(cross(roll.axis, point), point, roll.w);
    return add_scaled(point, cross(roll.axis, inner), 2);
}
