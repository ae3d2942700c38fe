#include "replication/palette.h"

PalettePlace *palette_find(Palette *palette, const Swatch *swatch)
{
    for (uint32_t i = 0; i < palette->count; i++) {
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are what is meant
        if (memcmp(&palette->items[i].swatch, swatch, sizeof *swatch) == 0) {
            return &palette->items[i];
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
    if (palette->count < WIRE_PALETTE_SIZE) {
        ARRAY_PUSH(palette, (PalettePlace){.swatch = *swatch, .filled = sequence});
        return &palette->items[palette->count - 1];
    }
    PalettePlace *stalest = &palette->items[0];
    for (uint32_t i = 0; i < palette->count; i++) {
        stalest = palette->items[i].used < stalest->used ? &palette->items[i] : stalest;
    }
    if (stalest->used == sequence) {
        return NULL;
    }
    *stalest = (PalettePlace){.swatch = *swatch, .filled = sequence};
    return stalest;
}
