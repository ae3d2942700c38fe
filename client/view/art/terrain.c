#include "view/art/terrain.h"

#include "base/memory.h"
#include "base/random.h"
#include "view/art/palette.h"

enum {
    SHADES = 64,
    // The grass's shade is worked out this many pixels apart, and blended between.
    BLOCK_PX = 24,
};

typedef void DrawCell(Brush world, Vec2 at, Random *random, Vec2 world_size);

static uint64_t cell_hash(int column, int row)
{
    return hash_mix((uint64_t)(uint32_t)column << 32 | (uint32_t)row);
}

// Smooth noise from -1 to 1, with features about a unit apart.
static float noise(Vec2 at)
{
    Vec2 cell = {floorf(at.x), floorf(at.y)};
    Vec2 t = vec2_subtract(at, cell);
    t = (Vec2){t.x * t.x * (3 - 2 * t.x), t.y * t.y * (3 - 2 * t.y)};
    float sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        int right = corner & 1;
        int down = corner >> 1;
        float height = (float)(cell_hash((int)cell.x + right, (int)cell.y + down) >> 56) / 128 - 1;
        sum += height * (right ? t.x : 1 - t.x) * (down ? t.y : 1 - t.y);
    }
    return sum;
}

// An index into the shades, in 16.16 fixed point. Patches too small to sample are left out.
static int32_t shade_at(Brush world, int x, int y)
{
    const float patch_cm[] = {9000, 2300, 640};
    const float strength[] = {0.3f, 0.42f, 0.26f};
    Vec2 at = brush_from_pixels(world, (Vec2){(float)x, (float)y});
    float sum = 0;
    for (size_t i = 0; i < COUNT_OF(patch_cm); i++) {
        float presence = float_clamp(patch_cm[i] * world.scale / (2 * BLOCK_PX) - 1, 0, 1);
        Vec2 slanted = vec2_rotate(vec2_scale(at, 1 / patch_cm[i]), (Vec2){0.87f, 0.5f});
        sum += noise(slanted) * strength[i] * presence;
    }
    return (int32_t)((sum + 1) / 2 * (SHADES - 1) * 65536);
}

static void draw_patches(Brush world)
{
    Colour shades[SHADES];
    for (int i = 0; i < SHADES; i++) {
        shades[i] = colour_mix(0xFF629B4C, 0xFF9AC264, (float)i / SHADES);
    }
    Canvas *canvas = world.canvas;
    for (int top = 0; top < canvas->height; top += BLOCK_PX) {
        int height = canvas->height - top < BLOCK_PX ? canvas->height - top : BLOCK_PX;
        int32_t near[2] = {shade_at(world, 0, top), shade_at(world, 0, top + BLOCK_PX)};
        for (int left = 0; left < canvas->width; left += BLOCK_PX) {
            int width = canvas->width - left < BLOCK_PX ? canvas->width - left : BLOCK_PX;
            int32_t far[2] = {shade_at(world, left + BLOCK_PX, top),
                              shade_at(world, left + BLOCK_PX, top + BLOCK_PX)};
            for (int y = 0; y < height; y++) {
                int32_t shade = near[0] + (near[1] - near[0]) / BLOCK_PX * y;
                int32_t step = (far[0] + (far[1] - far[0]) / BLOCK_PX * y - shade) / BLOCK_PX;
                Colour *pixels = canvas->pixels + (size_t)(top + y) * canvas->width + left;
                for (int x = 0; x < width; x++, shade += step) {
                    pixels[x] = shades[shade >> 16];
                }
            }
            near[0] = far[0];
            near[1] = far[1];
        }
    }
}

// Calls `draw` for one spot in each cell that is in sight, or within a cell of it.
static void scatter(Brush world, float cell_cm, DrawCell *draw, Vec2 world_size)
{
    Box shown = box_grow(brush_bounds(world), cell_cm);
    for (int row = (int)floorf(shown.min.y / cell_cm); (float)row * cell_cm < shown.max.y; row++) {
        int column = (int)floorf(shown.min.x / cell_cm);
        for (; (float)column * cell_cm < shown.max.x; column++) {
            Random random = {cell_hash(column, row)};
            Vec2 at = {((float)column + random_unit(&random)) * cell_cm, 0};
            at.y = ((float)row + random_unit(&random)) * cell_cm;
            draw(world, at, &random, world_size);
        }
    }
}

static const float PLANTS_FROM_SCALE = 0.06f;

static void draw_plant(Brush world, Vec2 at, Random *random, Vec2 world_size)
{
    (void)world_size;
    static const Colour PETALS[] = {0xD0FFF3B0, 0xD0F7D358, 0xC0E9C4E8};
    float presence = world.scale / PLANTS_FROM_SCALE - 1;
    Brush plant = brush_within(world, at, (Vec2){1, 0}, random_between(random, 0.7f, 1.2f));
    uint32_t sort = random_below(random, 24);
    if (sort < COUNT_OF(PETALS)) {
        for (int i = 0; i < 3; i++) {
            Vec2 bloom = {random_between(random, -50, 50), 0};
            bloom.y = random_between(random, -40, 40);
            brush_disc(plant, bloom, 9, colour_faded(PETALS[sort], presence));
        }
    } else if (sort < 18) {
        Colour blade = colour_faded(sort < 13 ? 0x58386E30 : 0x60C4E08A, presence);
        brush_line(plant, (Vec2){-9, 0}, (Vec2){-22, -22}, 7, blade);
        brush_line(plant, (Vec2){0, 0}, (Vec2){1, -33}, 7, blade);
        brush_line(plant, (Vec2){9, 0}, (Vec2){22, -20}, 7, blade);
    }
}

void terrain_draw_grass(Brush world)
{
    draw_patches(world);
    if (world.scale > PLANTS_FROM_SCALE) {
        scatter(world, 300, draw_plant, (Vec2){0, 0});
    }
}

static void draw_tree(Brush world, Vec2 at, Random *random, Vec2 world_size)
{
    float radius = random_between(random, 230, 360);
    float away = vec2_distance(at, box_clamp((Box){{0, 0}, world_size}, at));
    float presence = float_min(2.2f - away / 1200, 1);
    if (away < radius + 40 || presence <= 0) {
        return;
    }
    Colour leaves = colour_mix(0xFF356B3C, 0xFF5A8F42, random_unit(random));
    leaves = colour_mix(COLOUR_WOODS, leaves, presence);
    Brush tree = brush_within(world, at, (Vec2){1, 0}, radius);
    brush_disc(tree, (Vec2){0.12f, 0.16f}, 1.02f, colour_faded(COLOUR_SHADOW, presence));
    brush_disc(tree, (Vec2){0, 0}, 1, colour_lit(leaves, -0.14f * presence));
    brush_disc(tree, (Vec2){-0.1f, -0.13f}, 0.8f, leaves);
    brush_disc(tree, (Vec2){-0.26f, -0.3f}, 0.42f, colour_mix(leaves, 0xFFA8CC6A, presence / 5));
}

void terrain_draw_woods(Brush world, Vec2 world_size)
{
    Box shown = box_grow(brush_bounds(world), 4 / world.scale);
    Box field = {box_clamp(shown, (Vec2){0, 0}), box_clamp(shown, world_size)};
    const Box beyond[] = {
        {shown.min, {shown.max.x, field.min.y}},
        {{shown.min.x, field.max.y}, shown.max},
        {shown.min, {field.min.x, shown.max.y}},
        {{field.max.x, shown.min.y}, shown.max},
    };
    for (size_t i = 0; i < COUNT_OF(beyond); i++) {
        brush_box(world, beyond[i], 0, COLOUR_WOODS);
    }

    const float wall_cm = 60;
    Box wall = box_grow((Box){{0, 0}, world_size}, wall_cm / 2);
    brush_frame(brush_shifted(world, 26, 34), wall, wall_cm, COLOUR_SHADOW);
    brush_frame(world, wall, wall_cm, colour_lit(COLOUR_STONE, -0.4f));
    brush_frame(brush_shifted(world, -4, -6), wall, wall_cm * 0.65f, COLOUR_STONE);
    if (world.scale > 0.015f) {
        scatter(world, 430, draw_tree, world_size);
    }
}
