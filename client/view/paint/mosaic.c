// The squares wrap around like a torus that is a little larger than the canvas, so each place in
// the world has one square that can show it.

#include "view/paint/mosaic.h"

#include "base/hash.h"
#include "view/paint/image.h"

enum {
    SIDE_PX = 128
};

static uint32_t wrap(int64_t index, int count)
{
    return (uint32_t)((index % count + count) % count);
}

void mosaic_draw(Mosaic *mosaic, Brush world, uint64_t version, PaintLayer *paint, void *context)
{
    Canvas *canvas = world.canvas;
    int columns = canvas->width / SIDE_PX + 2, rows = canvas->height / SIDE_PX + 2;
    if (mosaic->squares.count < (uint32_t)(columns * rows)) {
        ARRAY_RESIZE(&mosaic->squares, (size_t)columns * rows);
    }
    version = hash_bytes(version, &world.scale, sizeof world.scale);
    int64_t left = llrintf(world.origin.x), top = llrintf(world.origin.y);
    int64_t first_column = (int64_t)floor((double)-left / SIDE_PX);
    int64_t first_row = (int64_t)floor((double)-top / SIDE_PX);
    for (int64_t row = first_row; top + row * SIDE_PX < canvas->height; row++) {
        for (int64_t column = first_column; left + column * SIDE_PX < canvas->width; column++) {
            MosaicSquare *square =
                &mosaic->squares.items[wrap(row, rows) * columns + wrap(column, columns)];
            uint64_t key = hash_combine(hash_combine(version, (uint64_t)column), (uint64_t)row);
            if (!square->canvas.pixels || square->key != key) {
                canvas_resize(&square->canvas, SIDE_PX, SIDE_PX);
                memset(square->canvas.pixels, 0, sizeof(Colour) * SIDE_PX * SIDE_PX);
                Vec2 origin = {(float)(-column * SIDE_PX), (float)(-row * SIDE_PX)};
                paint((Brush){&square->canvas, origin, {1, 0}, world.scale}, context);
                square->key = key;
            }
            canvas_overlay(canvas, &square->canvas, (int)(left + column * SIDE_PX),
                           (int)(top + row * SIDE_PX));
        }
    }
}

void mosaic_free(Mosaic *mosaic)
{
    for (uint32_t i = 0; i < mosaic->squares.count; i++) {
        canvas_free(&mosaic->squares.items[i].canvas);
    }
    ARRAY_FREE(&mosaic->squares);
}
