#include "proto/backdrop_codec.h"

#include <math.h>

static const float SHORTEST_STEP_CM = 1e-6f;

bool backdrop_is_placeable(const WirePatch *patch)
{
    return codec_is_length(patch->x) && codec_is_length(patch->y) &&
           codec_is_length(patch->step_x) && codec_is_length(patch->step_y) &&
           fabsf(patch->step_x) >= SHORTEST_STEP_CM && fabsf(patch->step_y) >= SHORTEST_STEP_CM;
}

static bool is_sound_stamp(const WireBackdrop *backdrop, const WireStamp *stamp)
{
    const WireSheet *sheet =
        stamp->sheet < backdrop->n_sheets ? backdrop->sheets[stamp->sheet] : NULL;
    return sheet && stamp->width > 0 && stamp->height > 0 &&
           (uint64_t)stamp->left + stamp->width <= sheet->width &&
           (uint64_t)stamp->top + stamp->height <= sheet->height && codec_is_length(stamp->x) &&
           codec_is_length(stamp->y) && codec_is_length(stamp->across_x) &&
           codec_is_length(stamp->across_y) && codec_is_length(stamp->down_x) &&
           codec_is_length(stamp->down_y);
}

static bool is_sound_patch(const WireBackdrop *backdrop, const WirePatch *patch)
{
    bool is_sound =
        backdrop_is_placeable(patch) && patch->columns > 0 && patch->rows > 0 &&
        (patch->n_cells == 1 || patch->n_cells == (uint64_t)patch->columns * patch->rows);
    for (size_t i = 0; i < patch->n_cells; i++) {
        is_sound &= patch->cells[i] <= backdrop->n_stamps;
    }
    return is_sound;
}

const WireBackdrop *backdrop_read(const uint8_t *data, size_t size, Arena *arena)
{
    const WireBackdrop *backdrop =
        codec_unpack(&drover__v1__backdrop__descriptor, data, size, arena);
    bool is_sound = backdrop && backdrop->n_sheets <= LIMIT_BACKDROP_SHEETS &&
                    backdrop->n_stamps <= LIMIT_BACKDROP_STAMPS &&
                    backdrop->n_patches <= LIMIT_BACKDROP_PATCHES;
    for (size_t i = 0; is_sound && i < backdrop->n_stamps; i++) {
        is_sound = is_sound_stamp(backdrop, backdrop->stamps[i]);
    }
    size_t cell_count = 0;
    for (size_t i = 0; is_sound && i < backdrop->n_patches; i++) {
        cell_count += backdrop->patches[i]->n_cells;
        is_sound =
            cell_count <= LIMIT_BACKDROP_CELLS && is_sound_patch(backdrop, backdrop->patches[i]);
    }
    for (size_t i = 0; is_sound && i < backdrop->n_looks; i++) {
        is_sound = backdrop->looks[i]->look < LOOK_NUMBERS &&
                   backdrop->looks[i]->stamp <= backdrop->n_stamps;
    }
    return is_sound ? backdrop : NULL;
}
