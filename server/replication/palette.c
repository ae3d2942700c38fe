#include "replication/palette.h"

PalettePlace *palette_find(Palette *palette, const ActorAppearance *appearance)
{
    for (uint32_t i = 0; i < palette->count; i++) {
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are what is meant
        if (memcmp(&palette->items[i].appearance, appearance, sizeof *appearance) == 0) {
            return &palette->items[i];
        }
    }
    return NULL;
}

PalettePlace *palette_place(Palette *palette, const ActorAppearance *appearance, uint64_t sequence)
{
    PalettePlace *place = palette_find(palette, appearance);
    if (place) {
        return place;
    }
    if (palette->count < WIRE_PALETTE_SIZE) {
        ARRAY_PUSH(palette, (PalettePlace){.appearance = *appearance, .filled = sequence});
        return &palette->items[palette->count - 1];
    }
    PalettePlace *stalest = &palette->items[0];
    for (uint32_t i = 0; i < palette->count; i++) {
        stalest = palette->items[i].used < stalest->used ? &palette->items[i] : stalest;
    }
    if (stalest->used == sequence) {
        return NULL;
    }
    *stalest = (PalettePlace){.appearance = *appearance, .filled = sequence};
    return stalest;
}
