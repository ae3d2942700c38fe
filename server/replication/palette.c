#include "replication/palette.h"

PalettePlace *palette_place(Palette *palette, const Swatch *swatch, uint64_t sequence)
{
    PalettePlace *stalest = &palette->places[0];
    for (uint32_t i = 0; i < palette->count; i++) {
        PalettePlace *place = &palette->places[i];
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are what is meant
        if (memcmp(&place->swatch, swatch, sizeof *swatch) == 0) {
            return place;
        }
        stalest = place->used < stalest->used ? place : stalest;
    }
    if (palette->count < WIRE_PALETTE_SIZE) {
        stalest = &palette->places[palette->count++];
    } else if (stalest->used == sequence) {
        return NULL;
    }
    *stalest = (PalettePlace){.swatch = *swatch, .filled = sequence};
    return stalest;
}
