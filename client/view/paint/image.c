// Each pixel of the canvas is mapped back into the image, in fixed point. Four are sampled and
// blended at a time, with no branch that depends on their colours.

#include "view/paint/image.h"

#include <assert.h>

#include "base/memory.h"

static const double FIXED_ONE = 0x1p32;

static inline EightChannels for_each_channel(FourPixels values)
{
    return (EightChannels)(values | values << 16);
}

// `weights` 256ths of the way from one to the other.
static inline FourPixels lerp(FourPixels from, FourPixels to, FourPixels weights)
{
    EightChannels a = (EightChannels)from, b = (EightChannels)to,
                  weight = for_each_channel(weights);
    EightChannels even = (a & 0xFF) * (256 - weight) + (b & 0xFF) * weight + 128;
    EightChannels odd = (a >> 8) * (256 - weight) + (b >> 8) * weight + 128;
    return (FourPixels)(even >> 8 | (odd & 0xFF00));
}

// Blue and red by 255ths that are in `even`, and green and alpha by those in `odd`.
static inline FourPixels multiply(FourPixels colours, EightChannels even, EightChannels odd)
{
    even = ((EightChannels)colours & 0xFF) * even + 128;
    odd = ((EightChannels)colours >> 8) * odd + 128;
    return (FourPixels)((even + (even >> 8)) >> 8 | ((odd + (odd >> 8)) & 0xFF00));
}

static inline void put_over(Colour *pixels, FourPixels colours)
{
    EightChannels showing = for_each_channel(255 - (colours >> 24));
    *(FourPixels *)pixels = colours + multiply(*(FourPixels *)pixels, showing, showing);
}

Image image_make(int width, int height)
{
    assert(width > 0 && height > 0);
    return (Image){memory_zeroed((size_t)(width + 2) * (height + 2), sizeof(Colour)), width, height,
                   BORDER_CLEAR};
}

void image_free(Image *image)
{
    free(image->pixels);
    *image = (Image){0};
}

void image_set_border(Image *image, Border border)
{
    image->border = border;
    if (border == BORDER_CLEAR) {
        return;
    }
    bool repeats = border == BORDER_REPEAT;
    int right = image->width - 1, bottom = image->height - 1;
    for (int y = 0; y <= bottom; y++) {
        Colour *row = image_row(image, y);
        row[-1] = row[repeats ? right : 0];
        row[right + 1] = row[repeats ? 0 : right];
    }
    size_t row_bytes = (size_t)(image->width + 2) * sizeof(Colour);
    memcpy(image_row(image, -1) - 1, image_row(image, repeats ? bottom : 0) - 1, row_bytes);
    memcpy(image_row(image, bottom + 1) - 1, image_row(image, repeats ? 0 : bottom) - 1, row_bytes);
}

// The stretch that is the `index`th of `count` equal parts of a span.
static Vec2 part_of(Span span, int index, int count)
{
    float step = (float)(span.end - span.first) / (float)count;
    return (Vec2){(float)span.first + step * (float)index,
                  float_min((float)span.first + step * (float)(index + 1), (float)span.end)};
}

static Colour mean_of(const Image *source, Vec2 columns, Vec2 rows)
{
    float sums[4] = {0}, total = 0;
    for (int y = (int)rows.x; (float)y < rows.y; y++) {
        float height = float_min((float)y + 1, rows.y) - float_max((float)y, rows.x);
        const Colour *row = image_row(source, y);
        for (int x = (int)columns.x; (float)x < columns.y; x++) {
            float area =
                height * (float_min((float)x + 1, columns.y) - float_max((float)x, columns.x));
            total += area;
            for (int i = 0; i < 4; i++) {
                sums[i] += area * (float)(row[x] >> 8 * i & 0xFF);
            }
        }
    }
    Colour mean = 0;
    for (int i = 0; i < 4; i++) {
        mean |= (Colour)float_min(sums[i] / total + 0.5f, 255) << 8 * i;
    }
    return mean;
}

Image image_shrink(const Image *source, Span columns, Span rows, int width, int height)
{
    assert(columns.first >= 0 && columns.end <= source->width);
    assert(rows.first >= 0 && rows.end <= source->height);
    assert(width <= columns.end - columns.first && height <= rows.end - rows.first);
    bool is_copy = width == columns.end - columns.first && height == rows.end - rows.first;
    Image image = image_make(width, height);
    for (int y = 0; y < height; y++) {
        Colour *row = image_row(&image, y);
        for (int x = 0; x < width; x++) {
            row[x] = is_copy
                         ? image_row(source, rows.first + y)[columns.first + x]
                         : mean_of(source, part_of(columns, x, width), part_of(rows, y, height));
        }
    }
    return image;
}

void image_dye(Image *image, Colour colour)
{
    for (int y = 0; y < image->height; y++) {
        for (Colour *at = image_row(image, y); at < image_row(image, y) + image->width; at++) {
            uint32_t red = *at >> 16 & 0xFF, green = *at >> 8 & 0xFF, blue = *at & 0xFF;
            uint32_t least = red < blue ? red : blue;
            uint32_t magenta = least > green ? least - green : 0;
            *at -= magenta << 16 | magenta;
            for (int shift = 0; shift < 24; shift += 8) {
                *at += (magenta * (colour >> shift & 0xFF) + 127) / 255 << shift;
            }
        }
    }
}

void image_whiten(Image *image)
{
    for (int y = 0; y < image->height; y++) {
        for (Colour *at = image_row(image, y); at < image_row(image, y) + image->width; at++) {
            uint32_t alpha = *at >> 24;
            Colour over_white = *at + (255 - alpha) * 0x010101;
            *at = alpha << 24;
            for (int shift = 0; shift < 24; shift += 8) {
                *at |= ((over_white >> shift & 0xFF) * alpha + 127) / 255 << shift;
            }
        }
    }
}

Box quad_bounds(Quad quad)
{
    Vec2 far = vec2_add(quad.corner, quad.across);
    Box box = box_include((Box){quad.corner, quad.corner}, far);
    return box_include(box_include(box, vec2_add(far, quad.down)),
                       vec2_add(quad.corner, quad.down));
}

// One of the image's coordinates, as a function of the canvas's pixel.
typedef struct Axis {
    double start, per_column, per_row;
    double columns_per_unit; // infinite if it is the same all along a row
} Axis;

// False if the quad has next to no area, or is so small that a step across it would overflow.
static bool invert(const Image *image, Quad quad, Axis *u, Axis *v)
{
    double area = (double)quad.across.x * quad.down.y - (double)quad.across.y * quad.down.x;
    *u = (Axis){0, image->width / area * quad.down.y, -image->width / area * quad.down.x, 0};
    *v = (Axis){0, -image->height / area * quad.across.y, image->height / area * quad.across.x, 0};
    u->columns_per_unit = 1 / u->per_column;
    v->columns_per_unit = 1 / v->per_column;
    u->start = (0.5 - quad.corner.x) * u->per_column + (0.5 - quad.corner.y) * u->per_row;
    v->start = (0.5 - quad.corner.x) * v->per_column + (0.5 - quad.corner.y) * v->per_row;
    return fabs(u->per_column) + fabs(u->per_row) + fabs(v->per_column) + fabs(v->per_row) < 1e6 &&
           isfinite(u->start + v->start);
}

// Narrows the columns to those of a row at which the axis is from `low` to `high`.
static inline Span columns_within(Span columns, Axis axis, int y, double low, double high)
{
    double start = axis.start + axis.per_row * y;
    if (isinf(axis.columns_per_unit)) {
        return start >= low && start < high ? columns : (Span){0};
    }
    double a = (low - start) * axis.columns_per_unit, b = (high - start) * axis.columns_per_unit;
    double first = a < b ? a : b, end = a < b ? b : a;
    if (first >= columns.end || end <= columns.first) {
        return (Span){0};
    }
    // Truncating a distance from the end rounds up, and is quicker than ceil().
    first = first > columns.first ? first : columns.first;
    end = end < columns.end ? end : columns.end;
    return (Span){columns.end - (int)(columns.end - first), columns.end - (int)(columns.end - end)};
}

// A walk along a row of the canvas. Its coordinates count from the centre of the border's corner.
typedef struct Sampler {
    const Colour *pixels;
    size_t stride;
    uint64_t u, v, step_u, step_v; // in 32.32 fixed point
    uint64_t end_u, end_v;
    uint64_t period_u, period_v; // 0 unless the image repeats
} Sampler;

static Sampler sampler_at(const Image *image, Axis u, Axis v, double start_u, double start_v)
{
    uint64_t width = (uint64_t)image->width << 32, height = (uint64_t)image->height << 32;
    bool repeats = image->border == BORDER_REPEAT;
    return (Sampler){.pixels = image->pixels,
                     .stride = (size_t)image->width + 2,
                     .u = (uint64_t)(int64_t)((start_u + 0.5) * FIXED_ONE),
                     .v = (uint64_t)(int64_t)((start_v + 0.5) * FIXED_ONE),
                     .step_u = (uint64_t)(int64_t)(u.per_column * FIXED_ONE),
                     .step_v = (uint64_t)(int64_t)(v.per_column * FIXED_ONE),
                     .end_u = width + (UINT64_C(1) << 32),
                     .end_v = height + (UINT64_C(1) << 32),
                     .period_u = repeats ? width : 0,
                     .period_v = repeats ? height : 0};
}

// Where a sample falls: the first of its four neighbours, and how far it is toward the others.
typedef struct Tap {
    const Colour *above, *below;
    uint32_t across, down; // in 256ths
} Tap;

// Takes a step. Rounding can leave a sample outside the image, and then it is clear.
static inline Tap next_tap(Sampler *sampler, bool is_wanted)
{
    static const Colour CLEAR[2];
    uint64_t u = sampler->u, v = sampler->v;
    sampler->u += sampler->step_u;
    sampler->v += sampler->step_v;
    sampler->u -= sampler->u >= sampler->end_u ? sampler->period_u : 0;
    sampler->v -= sampler->v >= sampler->end_v ? sampler->period_v : 0;
    if (!is_wanted || u >= sampler->end_u || v >= sampler->end_v) {
        return (Tap){CLEAR, CLEAR, 0, 0};
    }
    const Colour *above = sampler->pixels + (v >> 32) * sampler->stride + (u >> 32);
    return (Tap){above, above + sampler->stride, u >> 24 & 0xFF, v >> 24 & 0xFF};
}

// A run's last four pixels may reach past it, as a disc's do, where they are clear.
static void paint_run(Colour *row, Span columns, Sampler sampler, Filter filter, Colour tint)
{
    FourPixels factors = {tint, tint, tint, tint};
    EightChannels alpha = for_each_channel(factors >> 24);
    factors = multiply(factors | 0xFF000000, alpha, alpha);
    for (int x = columns.first; x < columns.end; x += 4) {
        Tap a = next_tap(&sampler, true), b = next_tap(&sampler, x + 1 < columns.end);
        Tap c = next_tap(&sampler, x + 2 < columns.end);
        Tap d = next_tap(&sampler, x + 3 < columns.end);
        FourPixels across = {a.across, b.across, c.across, d.across};
        FourPixels down = {a.down, b.down, c.down, d.down};
        if (filter == FILTER_NEAREST) {
            across = across >> 7 << 8;
            down = down >> 7 << 8;
        }
        FourPixels above =
            lerp((FourPixels){a.above[0], b.above[0], c.above[0], d.above[0]},
                 (FourPixels){a.above[1], b.above[1], c.above[1], d.above[1]}, across);
        FourPixels below =
            lerp((FourPixels){a.below[0], b.below[0], c.below[0], d.below[0]},
                 (FourPixels){a.below[1], b.below[1], c.below[1], d.below[1]}, across);
        FourPixels colours = lerp(above, below, down);
        if (tint != 0xFFFFFFFF) {
            colours = multiply(colours, (EightChannels)factors & 0xFF, (EightChannels)factors >> 8);
        }
        put_over(row + x, colours);
    }
}

void canvas_image(Canvas *canvas, const Image *image, Quad quad, Filter filter, Colour tint)
{
    Axis u, v;
    if (!image->pixels || !invert(image, quad, &u, &v)) {
        return;
    }
    double fringe = image->border == BORDER_CLEAR ? 0.5 : 0;
    Box bounds = box_grow(quad_bounds(quad), 1);
    Span rows = span_touching(bounds.min.y, bounds.max.y, canvas->height);
    Span widest = span_touching(bounds.min.x, bounds.max.x, canvas->width);
    for (int y = rows.first; y < rows.end; y++) {
        Span columns = columns_within(widest, u, y, -fringe, image->width + fringe);
        columns = columns_within(columns, v, y, -fringe, image->height + fringe);
        if (columns.first >= columns.end) {
            continue;
        }
        Sampler sampler =
            sampler_at(image, u, v, u.start + u.per_column * columns.first + u.per_row * y,
                       v.start + v.per_column * columns.first + v.per_row * y);
        paint_run(canvas->pixels + (size_t)y * canvas->width, columns, sampler, filter, tint);
    }
}

typedef struct Pattern {
    const Image *image; // null if nothing can be drawn
    Axis u, v;
    Colour tint;
} Pattern;

static double wrapped(double value, int period)
{
    return fmin(fmax(value - floor(value / period) * period, 0), period);
}

static void paint_pattern(Canvas *canvas, int y, Span columns, float coverage, const void *context)
{
    const Pattern *pattern = context;
    const Image *image = pattern->image;
    if (!image) {
        return;
    }
    Axis u = pattern->u, v = pattern->v;
    double start_u = wrapped(u.start + u.per_column * columns.first + u.per_row * y, image->width);
    double start_v = wrapped(v.start + v.per_column * columns.first + v.per_row * y, image->height);
    u.per_column = wrapped(u.per_column, image->width);
    v.per_column = wrapped(v.per_column, image->height);
    Sampler sampler = sampler_at(image, u, v, start_u, start_v);
    paint_run(canvas->pixels + (size_t)y * canvas->width, columns, sampler, FILTER_SMOOTH,
              colour_faded(pattern->tint, coverage));
}

void canvas_fill_image(Canvas *canvas, const Image *image, Quad quad, Colour tint)
{
    assert(!image->pixels || image->border == BORDER_REPEAT);
    Pattern pattern = {.tint = tint};
    pattern.image = image->pixels && invert(image, quad, &pattern.u, &pattern.v) ? image : NULL;
    canvas_fill_runs(canvas, paint_pattern, &pattern);
}

void canvas_overlay(Canvas *canvas, const Canvas *over, int left, int top)
{
    Span rows = span_touching((float)top, (float)(top + over->height - 1), canvas->height);
    Span columns = span_touching((float)left, (float)(left + over->width - 1), canvas->width);
    for (int y = rows.first; y < rows.end; y++) {
        Colour *row = canvas->pixels + (size_t)y * canvas->width;
        const Colour *from = over->pixels + (size_t)(y - top) * over->width;
        for (int x = columns.first; x < columns.end; x += 4) {
            FourPixels is_wanted =
                (FourPixels)((FourPixels){0, 1, 2, 3} < (uint32_t)(columns.end - x));
            put_over(row + x, *(const FourPixels *)(from + (x - left)) & is_wanted);
        }
    }
}
