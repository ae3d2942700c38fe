// Part of kernel.h: finding the bodies that matter to a block.
//
// The grid gives a span in each row within reach. The spans are cut into pieces of LANES bodies,
// and each piece is tested at once against the block as a whole. The work is laid out as a few long
// loops with no branch inside, because how many bodies there are cannot be predicted.

#pragma once

enum {
    // Pieces are written this many at a time, needed or not.
    PIECES_AT_ONCE = LANES == 1 ? 1 : 64 / LANES,
    MOST_PIECES = BATCH_CAPACITY / LANES,
};

typedef struct Batch {
    float radius, reach_cm; // the largest of the others, and how far to look for them
    uint32_t piece_count;
    Span pieces[MOST_PIECES + PIECES_AT_ONCE]; // each is the first LANES of its span

    Lists lists;
    bool is_mixed; // some have other traits than the block's first body
} Batch;

// Appends first + n for each bit n that is set.
INLINE uint32_t append_set_lanes(uint32_t *list, uint32_t count, uint32_t first, uint32_t bits)
{
    typedef uint32_t Four __attribute__((vector_size(16)));
    static const Four SET_BITS[16] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3},
    };
    const uint64_t set_counts = 0x4332322132212110U; // a hexadecimal digit for each of the above
    Four base = {first, first, first, first};
#pragma GCC unroll 4
    for (uint32_t lane = 0; lane < LANES; lane += 4, base += 4, bits >>= 4) {
        Four indices = base + SET_BITS[bits & 15];
        memcpy(&list[count], &indices, sizeof indices);
        count += set_counts >> (bits & 15) * 4 & 15;
    }
    return count;
}

// Fills the batch's lists from its pieces.
INLINE void sift(const Grid *grid, const Block *block, Batch *batch)
{
    const float *x = grid->x, *y = grid->y, *vx = grid->vx, *vy = grid->vy;
    const uint32_t *traits = grid->traits;
    const WideVec least = splat(block->box.min.x, block->box.min.y);
    const WideVec most = splat(block->box.max.x, block->box.max.y);
    const WideVec pace = splat(block->pace.x, block->pace.y);
    const Wide reach_squared = wide_splat(batch->reach_cm * batch->reach_cm);
    const WideId own_traits = ids_splat(traits[block->first]);

    // A body is close within berth + horizon x drift. The square of a sum a + b is at most
    // 1.25 a a + 5 b b, which needs no root.
    const float horizon = block->longest_horizon;
    const float berth = block->largest_radius + batch->radius + PASSING_GAP_CM + ROUNDING_CM +
                        block->pace_spread * horizon;
    const Wide close_squared = wide_splat(1.25f * berth * berth);
    const Wide per_drift_squared = wide_splat(5 * horizon * horizon);

    const uint32_t piece_count = batch->piece_count;
    uint32_t near[MOST_PIECES], close[MOST_PIECES], strangers = 0;
    for (uint32_t piece = 0; piece < piece_count; piece++) {
        uint32_t i = batch->pieces[piece].first;
        WideVec position = load(&x[i], &y[i]), drift = minus(load(&vx[i], &vy[i]), pace);
        WideVec offset = minus(position, clamp(position, least, most));
        Wide distance_squared = dot(offset, offset);
        Wide closable_squared = close_squared + dot(drift, drift) * per_drift_squared;
        near[piece] = mask_bits(wide_at_most(distance_squared, reach_squared)) &
                      first_lanes(batch->pieces[piece].end - i);
        close[piece] = mask_bits(wide_at_most(distance_squared, closable_squared)) & near[piece];
        strangers |= ~mask_bits(ids_equal(ids_load(&traits[i]), own_traits)) & near[piece];
    }
    uint32_t near_count = 0, close_count = 0;
    for (uint32_t piece = 0; piece < piece_count; piece++) {
        uint32_t first = batch->pieces[piece].first;
        near_count = append_set_lanes(batch->lists.near, near_count, first, near[piece]);
        close_count = append_set_lanes(batch->lists.close, close_count, first, close[piece]);
    }
    batch->lists.near_count = near_count;
    batch->lists.close_count = close_count;
    batch->is_mixed = strangers != 0;
}

static void apply_batch(const Crowd *crowd, const Block *block, Batch *batch, Sums *sums)
{
    if (LANES > 1) {
        sift(&crowd->grid, block, batch);
    }
    if (batch->is_mixed || block->is_mixed) {
        add_flocking(crowd, block, &batch->lists, true, sums);
        add_meetings(crowd, block, batch->lists.close, batch->lists.close_count, true, sums);
    } else {
        add_flocking(crowd, block, &batch->lists, false, sums);
        add_meetings(crowd, block, batch->lists.close, batch->lists.close_count, false, sums);
    }
    batch->piece_count = batch->lists.near_count = batch->lists.close_count = 0;
    batch->is_mixed = false;
}

// Each of these takes what it can from the front of the span, and returns whether the batch is
// full.

INLINE bool take_pieces(Span *span, Batch *batch)
{
    Span *pieces = &batch->pieces[batch->piece_count];
#pragma GCC unroll 16
    for (uint32_t i = 0; i < PIECES_AT_ONCE; i++) {
        pieces[i] = (Span){span->first + i * LANES, span->end};
    }
    uint32_t count = (span->end - span->first + LANES - 1) / LANES;
    batch->piece_count += count < PIECES_AT_ONCE ? count : PIECES_AT_ONCE;
    span->first += PIECES_AT_ONCE * LANES;
    return batch->piece_count > MOST_PIECES - PIECES_AT_ONCE;
}

// With one lane, testing a body against the block is testing the pair, so there are no pieces to
// sift.
INLINE bool take_bodies(const Grid *grid, const Block *block, Span *span, Batch *batch)
{
    const float *x = grid->x, *y = grid->y, reach_squared = batch->reach_cm * batch->reach_cm;
    const uint32_t *traits = grid->traits, own_traits = traits[block->first];
    const Vec2 position = block->box.min;
    uint32_t count = batch->lists.near_count, strangers = 0, room = BATCH_CAPACITY - count;
    const uint32_t end = span->end - span->first < room ? span->end : span->first + room;
    for (uint32_t i = span->first; i < end; i++) {
        batch->lists.near[count] = i;
        count += vec2_distance_squared(position, (Vec2){x[i], y[i]}) <= reach_squared;
        strangers |= traits[i] ^ own_traits;
    }
    span->first = end;
    batch->lists.near_count = count;
    batch->is_mixed |= strangers != 0;
    return count == BATCH_CAPACITY;
}

// How far the block must look among bodies no larger than this.
INLINE float reach_among(const Block *block, float radius)
{
    float meeting = float_max(MEETING_RANGE_CM, block->largest_radius + radius + MEETING_MARGIN_CM);
    return float_max(block->largest_neighbour_radius, meeting) + ROUNDING_CM;
}

// Adds up the rules between the block and all bodies, none of those it can meet being larger than
// `radius`.
INLINE void add_bodies(const Crowd *crowd, const Block *block, float radius, Sums *sums)
{
    const Grid *grid = &crowd->grid;
    Batch batch;
    batch.piece_count = batch.lists.near_count = batch.lists.close_count = 0;
    batch.is_mixed = false;
    batch.radius = radius;
    batch.reach_cm = reach_among(block, batch.radius);

    Box outer = box_grow(block->box, batch.reach_cm);
    Span rows = grid_rows_between(grid, outer.min.y, outer.max.y);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        Span span = grid_span_between(grid, row, outer.min.x, outer.max.x);
        while (span.first < span.end) {
            if (LANES > 1 ? take_pieces(&span, &batch) : take_bodies(grid, block, &span, &batch)) {
                apply_batch(crowd, block, &batch, sums);
            }
        }
    }
    apply_batch(crowd, block, &batch, sums);
}
