#include "replication/palette.h"

PalettePlace *palette_find(Palette *palette, const Swatch *swatch)
{
    for (uint32_t i = 0; i < palette->count; i++) {
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are what is meant
        if (memcmp(&palette->places[i].swatch, swatch, sizeof *swatch) == 0) {
            return &palette->places[i];
        }
    }
    return NULL;
}

PalettePlace *palette_place(Palette *palette, const Swatch *swatch, uint64_t sequence)
{
    PalettePlace *place = palette_find(palette, swatch);
    if (place) {
        return place;
    }
    PalettePlace *stalest = &palette->places[0];
    for (uint32_t i = 0; i < palette->count; i++) {
        stalest = palette->places[i].used < stalest->used ? &palette->places[i] : stalest;
    }
    if (palette->count < WIRE_PALETTE_SIZE) {
        stalest = &palette->places[palette->count++];
    } else if (stalest->used == sequence) {
        return NULL;
    }
    *stalest = (PalettePlace){.swatch = *swatch, .filled = sequence};
    return stalest;
}
