// Part of kernel.h: arithmetic on vectors of wide floats.

#pragma once

#define INLINE static inline __attribute__((always_inline))

typedef struct WideVec {
    Wide x, y;
} WideVec;

INLINE WideVec splat(float x, float y)
{
    return (WideVec){wide_splat(x), wide_splat(y)};
}

INLINE WideVec load(const float *x, const float *y)
{
    return (WideVec){wide_load(x), wide_load(y)};
}

// These two keep to `count` floats. What follows is another row's, and so maybe another thread's.
INLINE Wide load_lanes(const float *from, uint32_t count)
{
    if (count == LANES) {
        return wide_load(from);
    }
    float lanes[LANES] = {0};
    memcpy(lanes, from, count * sizeof(float));
    return wide_load(lanes);
}

INLINE void store_lanes(float *to, Wide value, uint32_t count)
{
    if (count == LANES) {
        wide_store(to, value);
        return;
    }
    float lanes[LANES];
    wide_store(lanes, value);
    memcpy(to, lanes, count * sizeof(float));
}

INLINE WideVec plus(WideVec a, WideVec b)
{
    return (WideVec){a.x + b.x, a.y + b.y};
}

INLINE WideVec minus(WideVec a, WideVec b)
{
    return (WideVec){a.x - b.x, a.y - b.y};
}

INLINE WideVec times(WideVec v, Wide factor)
{
    return (WideVec){v.x * factor, v.y * factor};
}

// For factors of 0 or 1, whose products are exact.
INLINE WideVec plus_share(WideVec sum, WideVec v, Wide factor)
{
    return (WideVec){wide_add_product(sum.x, v.x, factor), wide_add_product(sum.y, v.y, factor)};
}

INLINE WideVec keep(Mask mask, WideVec v)
{
    return (WideVec){wide_keep(mask, v.x), wide_keep(mask, v.y)};
}

INLINE WideVec choose(Mask mask, WideVec a, WideVec b)
{
    return (WideVec){wide_select(mask, a.x, b.x), wide_select(mask, a.y, b.y)};
}

INLINE WideVec clamp(WideVec v, WideVec least, WideVec most)
{
    return (WideVec){wide_min(wide_max(v.x, least.x), most.x),
                     wide_min(wide_max(v.y, least.y), most.y)};
}

INLINE Wide dot(WideVec a, WideVec b)
{
    return a.x * b.x + a.y * b.y;
}

INLINE Wide cross(WideVec a, WideVec b)
{
    return a.x * b.y - a.y * b.x;
}

// As trig_heading(), to a ten-thousandth of a degree. The polynomial meets the arctangent, in
// degrees, at Chebyshev's nodes over the slopes from 0 to 1.
INLINE Wide heading_of(WideVec v)
{
    static const float COEFFICIENTS[] = {0.4382184f, -2.0832992f, 4.7627949f, -7.7050585f,
                                         11.38584f,  -19.094207f, 57.295735f};
    const Wide zero = wide_splat(0), half_turn = wide_splat(180);
    Wide across = wide_max(v.x, -v.x), down = wide_max(v.y, -v.y);
    Wide longer = wide_max(across, down);
    Wide slope = wide_keep(wide_less(zero, longer), wide_min(across, down) / longer);
    Wide angle = wide_splat(COEFFICIENTS[0]);
#pragma GCC unroll 6
    for (int i = 1; i < 7; i++) {
        angle = angle * (slope * slope) + wide_splat(COEFFICIENTS[i]);
    }
    angle *= slope;
    angle = wide_select(wide_less(across, down), wide_splat(90) - angle, angle);
    angle = wide_select(wide_less(v.x, zero), half_turn - angle, angle);
    return wide_select(mask_and(wide_less(v.y, zero), wide_less(angle, half_turn)), -angle, angle);
}
