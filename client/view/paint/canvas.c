// Slabs and rings take each pixel's coverage from its distance to their edge. Paths add up the
// signed area that each side sweeps in a row, which gives the exact coverage of any polygon.

#include "view/paint/canvas.h"

#include "base/memory.h"

enum {
    SPARE_COLUMNS = 2, // a side on the right border leaves its area in the two after the last
    SPARE_PIXELS = 3,
};

typedef int32_t FourInts __attribute__((vector_size(16)));
typedef float FourFloats __attribute__((vector_size(16)));

void canvas_resize(Canvas *canvas, int width, int height)
{
    if (canvas->width == width && canvas->height == height) {
        return;
    }
    canvas_free(canvas);
    *canvas = (Canvas){
        .pixels = memory_zeroed((size_t)width * height + SPARE_PIXELS, sizeof(Colour)),
        .width = width,
        .height = height,
        .coverage_steps = memory_zeroed((size_t)(width + SPARE_COLUMNS) * height, sizeof(float)),
        .traced_columns = memory_zeroed(height, sizeof(Span)),
    };
}

void canvas_free(Canvas *canvas)
{
    free(canvas->pixels);
    free(canvas->coverage_steps);
    free(canvas->traced_columns);
    *canvas = (Canvas){0};
}

// colour_blend for four pixels, each with its own weight.
static inline void blend_four(Colour *pixels, Colour colour, FourPixels weights)
{
    FourPixels *four = (FourPixels *)pixels;
    EightChannels under = (EightChannels)*four;
    EightChannels over = (EightChannels)(FourPixels){colour, colour, colour, colour};
    EightChannels weight = (EightChannels)(weights | weights << 16);
    EightChannels even = (under & 0xFF) * (256 - weight) + (over & 0xFF) * weight;
    EightChannels odd = (under >> 8) * (256 - weight) + (over >> 8) * weight;
    *four = (FourPixels)(even >> 8 | (odd & 0xFF00)) | 0xFF000000;
}

static uint32_t weight_of(Colour colour)
{
    return (colour >> 24) + (colour >> 31);
}

static void blend_run(Canvas *canvas, int y, Span columns, Colour colour)
{
    Colour *row = canvas->pixels + (size_t)y * canvas->width;
    uint32_t weight = weight_of(colour);
    int x = columns.first;
    for (; x + 4 <= columns.end; x += 4) {
        blend_four(row + x, colour, (FourPixels){weight, weight, weight, weight});
    }
    for (; x < columns.end; x++) {
        row[x] = colour_blend(row[x], colour, weight);
    }
}

// A flock is thousands of small discs, so this takes neither a branch nor a root for a pixel:
// across the edge, coverage falls evenly with the squared distance. A row's last four pixels may
// reach past the disc, into the next row or the spare pixels, where their weight is 0.
void canvas_disc(Canvas *canvas, Vec2 centre, float radius, Colour colour)
{
    float outer = radius + 0.5f;
    float inner = float_max(radius - 0.5f, 0);
    float opacity = (float)weight_of(colour) * float_min(radius * radius * 4, 1);
    float slope = opacity / (outer * outer - inner * inner);
    int32_t most = (int32_t)opacity;

    Span rows = span_touching(centre.y - outer + 0.5f, centre.y + outer - 0.5f, canvas->height);
    Span columns = span_touching(centre.x - outer + 0.5f, centre.x + outer - 0.5f, canvas->width);
    for (int x = columns.first; x < columns.end; x += 4) {
        FourInts column = (FourInts){0, 1, 2, 3} + x;
        FourFloats across = __builtin_convertvector(column, FourFloats) + (0.5f - centre.x);
        FourFloats room = outer * outer - across * across;
        FourInts wanted = column < columns.end;
        for (int y = rows.first; y < rows.end; y++) {
            float down = (float)y + 0.5f - centre.y;
            FourInts weights = __builtin_convertvector((room - down * down) * slope, FourInts);
            FourInts whole = weights > most;
            weights = ((weights & ~whole) | (most & whole)) & (weights > 0) & wanted;
            blend_four(canvas->pixels + (size_t)y * canvas->width + x, colour, (FourPixels)weights);
        }
    }
}

static inline float slab_coverage(const Slab *slab, Vec2 offset)
{
    Vec2 own = vec2_unrotate(offset, slab->direction);
    float past_x = fabsf(own.x) - slab->half_size.x + slab->corner_radius;
    float past_y = fabsf(own.y) - slab->half_size.y + slab->corner_radius;
    float distance = past_x > 0 && past_y > 0 ? sqrtf(past_x * past_x + past_y * past_y)
                                              : float_max(past_x, past_y);
    return 0.5f - (distance - slab->corner_radius);
}

// Narrows `range`, from its x to its y, to the t for which |slope * t + start| <= limit.
static inline Vec2 within_band(Vec2 range, float slope, float start, float limit)
{
    if (fabsf(slope) < 1e-6f) {
        return range;
    }
    float middle = -start / slope;
    float half = limit / fabsf(slope);
    return (Vec2){float_max(range.x, middle - half), float_min(range.y, middle + half)};
}

void canvas_slab(Canvas *canvas, Slab slab, Colour colour)
{
    // What is thinner than a pixel is drawn a pixel wide and fainter, so that it does not flicker.
    Vec2 half = slab.half_size;
    if (half.x < 0.5f || half.y < 0.5f) {
        colour = colour_faded(colour, float_min(half.x * 2, 1) * float_min(half.y * 2, 1));
        slab.half_size = (Vec2){float_max(half.x, 0.5f), float_max(half.y, 0.5f)};
    }
    slab.corner_radius =
        float_min(slab.corner_radius, float_min(slab.half_size.x, slab.half_size.y));

    Vec2 axis = slab.direction;
    Vec2 limit = {slab.half_size.x + 0.5f, slab.half_size.y + 0.5f};
    Vec2 reach = {fabsf(axis.x) * limit.x + fabsf(axis.y) * limit.y,
                  fabsf(axis.y) * limit.x + fabsf(axis.x) * limit.y};
    if (slab.centre.x + reach.x < 0 || slab.centre.x - reach.x > (float)canvas->width) {
        return;
    }

    Vec2 origin = {slab.centre.x - 0.5f, slab.centre.y - 0.5f};
    Span rows = span_touching(origin.y - reach.y + 1, origin.y + reach.y, canvas->height);
    for (int y = rows.first; y < rows.end; y++) {
        float down = (float)y - origin.y;
        Vec2 range = within_band((Vec2){-reach.x, reach.x}, axis.x, down * axis.y, limit.x);
        range = within_band(range, -axis.y, down * axis.x, limit.y);
        Span solid = span_touching(origin.x + range.x + 1, origin.x + range.y, canvas->width);

        // A slab is convex: all between its first and last whole pixel in a row is whole too.
        Colour *row = canvas->pixels + (size_t)y * canvas->width;
        for (int side = 0; side < 2; side++) {
            while (solid.first < solid.end) {
                int x = side == 0 ? solid.first : solid.end - 1;
                float coverage = slab_coverage(&slab, (Vec2){(float)x - origin.x, down});
                if (coverage >= 1) {
                    break;
                }
                if (coverage > 0) {
                    canvas_cover(&row[x], colour, coverage);
                }
                solid.first += 1 - side;
                solid.end -= side;
            }
        }
        blend_run(canvas, y, solid, colour);
    }
}

void canvas_ring(Canvas *canvas, Vec2 centre, float radius, float width, Colour colour)
{
    float half = float_max(width, 1) / 2 + 0.5f;
    float outer = radius + half;
    float inner = float_max(radius - half, 0);
    colour = colour_faded(colour, width);

    Span rows = span_touching(centre.y - outer, centre.y + outer, canvas->height);
    for (int y = rows.first; y < rows.end; y++) {
        float down = (float)y + 0.5f - centre.y;
        float far = sqrtf(float_max(outer * outer - down * down, 0));
        float near = sqrtf(float_max(inner * inner - down * down, 0));
        Span sides[2] = {span_touching(centre.x - far, centre.x - near, canvas->width),
                         span_touching(centre.x + near, centre.x + far, canvas->width)};
        if (sides[1].first < sides[0].end) {
            sides[1].first = sides[0].end;
        }
        for (int side = 0; side < 2; side++) {
            for (int x = sides[side].first; x < sides[side].end; x++) {
                float distance = vec2_length((Vec2){(float)x + 0.5f - centre.x, down});
                canvas_cover(&canvas->pixels[(size_t)y * canvas->width + x], colour,
                             float_clamp(half - fabsf(distance - radius), 0, 1));
            }
        }
    }
}

static void span_include(Span *span, int first, int end)
{
    bool empty = span->first >= span->end;
    span->first = empty || first < span->first ? first : span->first;
    span->end = empty || end > span->end ? end : span->end;
}

// The part of a side within one row: it runs between two x, and descends by `drop`.
static void trace_in_row(Canvas *canvas, int y, float left, float right, float drop)
{
    float *steps = canvas->coverage_steps + (size_t)y * (canvas->width + SPARE_COLUMNS);
    float border = (float)canvas->width;
    float from = float_clamp(left, 0, border);
    float to = float_clamp(right, 0, border);
    span_include(&canvas->traced_columns[y], (int)from, (int)to + 2);

    if (to - from < 1e-3f) {
        int x = (int)from;
        steps[x] += drop * ((float)x + 1 - from);
        steps[x + 1] += drop * (from - (float)x);
        return;
    }
    // What lies left of the canvas covers the whole row; what lies right of it covers nothing.
    float slope = drop / (right - left);
    steps[0] += slope * (from - left);
    for (int x = (int)from; (float)x < to; x++) {
        float enter = float_max((float)x, from);
        float leave = float_min((float)x + 1, to);
        float middle = (enter + leave) / 2 - (float)x;
        steps[x] += slope * (leave - enter) * (1 - middle);
        steps[x + 1] += slope * (leave - enter) * middle;
    }
}

void canvas_trace(Canvas *canvas, Vec2 from, Vec2 to)
{
    Vec2 top = from.y < to.y ? from : to;
    Vec2 bottom = from.y < to.y ? to : from;
    Span rows = span_touching(top.y, bottom.y, canvas->height);
    if (!(top.y < bottom.y) || rows.first >= rows.end) {
        return;
    }
    span_include(&canvas->traced_rows, rows.first, rows.end);

    float sign = from.y < to.y ? 1.0f : -1.0f;
    float run = (bottom.x - top.x) / (bottom.y - top.y);
    for (int y = rows.first; y < rows.end; y++) {
        float enter = float_max((float)y, top.y);
        float leave = float_min((float)y + 1, bottom.y);
        float a = top.x + (enter - top.y) * run;
        float b = top.x + (leave - top.y) * run;
        if (enter < leave) {
            trace_in_row(canvas, y, float_min(a, b), float_max(a, b), (leave - enter) * sign);
        }
    }
}

void canvas_fill_runs(Canvas *canvas, PaintRun *paint, const void *context)
{
    for (int y = canvas->traced_rows.first; y < canvas->traced_rows.end; y++) {
        float *steps = canvas->coverage_steps + (size_t)y * (canvas->width + SPARE_COLUMNS);
        Span columns = canvas->traced_columns[y];
        float sum = 0;
        for (int x = columns.first; x < columns.end;) {
            sum += steps[x];
            steps[x] = 0;
            Span even = {x, x + 1};
            while (even.end < columns.end && steps[even.end] == 0) {
                even.end++;
            }
            x = even.end;
            even.end = even.end < canvas->width ? even.end : canvas->width;
            if (fabsf(sum) > 0.002f) {
                paint(canvas, y, even, fabsf(sum) + 0.002f, context);
            }
        }
        canvas->traced_columns[y] = (Span){0};
    }
    canvas->traced_rows = (Span){0};
}

static void paint_plain(Canvas *canvas, int y, Span columns, float coverage, const void *colour)
{
    blend_run(canvas, y, columns, colour_faded(*(const Colour *)colour, coverage));
}

void canvas_fill(Canvas *canvas, Colour colour)
{
    canvas_fill_runs(canvas, paint_plain, &colour);
}
