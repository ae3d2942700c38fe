// A stamp that is square to the canvas has each edge rounded to a whole pixel. Neighbours round
// their shared edge alike, so they meet with neither a gap nor an overlap at any zoom.

#include "view/art/tile_map.h"

#include "base/hash.h"

// A map can stack any number of huge tiles. Drawing stops after so many for each pixel.
static const double MOST_OVERDRAW = 256;

// The stamps of one call, and the image of the last.
typedef struct Printer {
    const TileMap *map;
    Canvas *canvas;
    double pixels_left;
    const WireStamp *stamp;
    bool is_whitened;
    Image image;
} Printer;

static Quad quad_of(const WireStamp *stamp)
{
    return (Quad){
        {stamp->x, stamp->y}, {stamp->across_x, stamp->across_y}, {stamp->down_x, stamp->down_y}};
}

static Box reach_of(const WireBackdrop *backdrop, const WirePatch *patch)
{
    Box reach = {{0, 0}, {0, 0}};
    for (size_t i = 0; i < patch->n_cells; i++) {
        if (patch->cells[i] && (i == 0 || patch->cells[i] != patch->cells[i - 1])) {
            Box bounds = quad_bounds(quad_of(backdrop->stamps[patch->cells[i] - 1]));
            reach = box_include(box_include(reach, bounds.min), bounds.max);
        }
    }
    return reach;
}

static void read_backdrop(TileMap *map, const ArtFile *file)
{
    const WireBackdrop *backdrop = backdrop_read(file->bytes, file->size, &map->arena);
    if (!backdrop) {
        return;
    }
    map->backdrop = backdrop;
    map->sheets = ARENA_NEW(&map->arena, Picture, backdrop->n_sheets);
    map->reaches = ARENA_NEW(&map->arena, Box, backdrop->n_patches);
    for (size_t i = 0; i < backdrop->n_patches; i++) {
        map->reaches[i] = reach_of(backdrop, backdrop->patches[i]);
        map->has_layers_above |= backdrop->patches[i]->above;
    }
    for (size_t i = 0; i < backdrop->n_looks; i++) {
        map->looks[backdrop->looks[i]->look] = backdrop->looks[i];
    }
}

void tile_map_update(TileMap *map, const Art *art, Album *album)
{
    const ArtFile *file = art_file(art, art->map);
    uint64_t id = file && file->bytes ? hash_bytes(0, &file->hash, sizeof file->hash) : 0;
    if (id != map->file_id) {
        tile_map_free(map);
        map->file_id = id;
        if (id != 0) {
            read_backdrop(map, file);
        }
    }
    map->album = album;
    map->version = id;
    map->shows_walls = map->backdrop && map->backdrop->shows_walls;
    for (size_t i = 0; map->backdrop && i < map->backdrop->n_sheets; i++) {
        map->sheets[i] = picture_of_file(art_file(art, map->backdrop->sheets[i]->file));
        map->version = hash_combine(map->version, map->sheets[i].bytes ? map->sheets[i].id : 0);
        map->shows_walls &= map->sheets[i].bytes != NULL;
    }
}

void tile_map_free(TileMap *map)
{
    arena_free(&map->arena);
    *map = (TileMap){0};
}

static bool is_square(Quad quad)
{
    return (quad.across.y == 0 && quad.down.x == 0) || (quad.across.x == 0 && quad.down.y == 0);
}

// `scale` is the canvas's pixels to a centimetre. As in Tiled, pixels are enlarged as squares.
static void print(Printer *printer, const WireStamp *stamp, Quad quad, float scale, Border border,
                  Colour tint)
{
    Box canvas = {{0, 0}, {(float)printer->canvas->width, (float)printer->canvas->height}};
    Box bounds = quad_bounds(quad);
    Vec2 seen = vec2_subtract(box_clamp(canvas, bounds.max), box_clamp(canvas, bounds.min));
    printer->pixels_left -= seen.x * seen.y;
    if (!(seen.x * seen.y > 0)) {
        return;
    }
    const Picture *sheet = &printer->map->sheets[stamp->sheet];
    Vec2 corner = {(float)stamp->left, (float)stamp->top};
    Vec2 size = {(float)stamp->width, (float)stamp->height};
    float zoom = scale * float_max(vec2_length(quad_of(stamp).across) / size.x,
                                   vec2_length(quad_of(stamp).down) / size.y);
    bool is_whitened = (tint & 0xFFFFFF) != 0xFFFFFF;
    if (stamp != printer->stamp || is_whitened != printer->is_whitened) {
        Cutting cutting = {
            .picture = sheet,
            .area = {corner, vec2_add(corner, size)},
            .transparent = printer->map->backdrop->sheets[stamp->sheet]->transparent,
            .is_whitened = is_whitened,
            .border = border,
        };
        printer->stamp = stamp;
        printer->is_whitened = is_whitened;
        printer->image = album_get(printer->map->album, cutting, zoom);
    }
    Filter filter = zoom > 0.999f && !sheet->is_svg ? FILTER_NEAREST : FILTER_SMOOTH;
    canvas_image(printer->canvas, &printer->image, quad, filter, tint);
}

// It rounds at a little past the half, where no edge of a tidy grid falls.
static Vec2 nearest_pixel(Brush world, double x, double y)
{
    return (Vec2){(float)(floor(x * world.scale + 0.4973) + world.origin.x),
                  (float)(floor(y * world.scale + 0.4973) + world.origin.y)};
}

// `stretch` is how many cells it stands for, each way.
static void print_cell(Printer *printer, Brush world, const WireStamp *stamp, double x, double y,
                       Vec2 stretch, Colour tint)
{
    Quad own = quad_of(stamp);
    Vec2 across = {own.across.x * stretch.x, own.across.y * stretch.y};
    Vec2 down = {own.down.x * stretch.x, own.down.y * stretch.y};
    x += own.corner.x;
    y += own.corner.y;
    Quad quad = {brush_to_pixels(world, (Vec2){(float)x, (float)y}),
                 vec2_scale(across, world.scale), vec2_scale(down, world.scale)};
    if (is_square(own)) {
        quad.corner = nearest_pixel(world, x, y);
        quad.across = vec2_subtract(nearest_pixel(world, x + across.x, y + across.y), quad.corner);
        quad.down = vec2_subtract(nearest_pixel(world, x + down.x, y + down.y), quad.corner);
    }
    print(printer, stamp, quad, world.scale, is_square(own) ? BORDER_SAME : BORDER_CLEAR, tint);
}

// The columns or rows of a patch that are placed between two coordinates. Where several share a
// pixel, one in every `stride` stands for the rest.
typedef struct Lines {
    uint64_t first, end, stride;
} Lines;

static Lines lines_between(double low, double high, double step, uint32_t count, float scale)
{
    double first = fmin(fmax(ceil(fmin(low / step, high / step)), 0), count);
    double end = fmin(fmax(floor(fmax(low / step, high / step)) + 1, 0), count);
    uint64_t stride = (uint64_t)fmin(fmax(1 / (fabs(step) * scale), 1), count);
    return (Lines){(uint64_t)first / stride * stride, first < end ? (uint64_t)end : 0, stride};
}

static void print_patch(Printer *printer, Brush world, const WirePatch *patch, Box places)
{
    Lines columns = lines_between((double)places.min.x - patch->x, (double)places.max.x - patch->x,
                                  patch->step_x, patch->columns, world.scale);
    Lines rows = lines_between((double)places.min.y - patch->y, (double)places.max.y - patch->y,
                               patch->step_y, patch->rows, world.scale);
    Vec2 stretch = {(float)columns.stride, (float)rows.stride};
    for (uint64_t row = rows.first; row < rows.end && columns.end > 0; row += rows.stride) {
        for (uint64_t column = columns.first; column < columns.end; column += columns.stride) {
            if (--printer->pixels_left < 0) {
                return;
            }
            uint32_t cell = patch->cells[patch->n_cells > 1 ? row * patch->columns + column : 0];
            if (cell) {
                print_cell(printer, world, printer->map->backdrop->stamps[cell - 1],
                           patch->x + (double)column * patch->step_x,
                           patch->y + (double)row * patch->step_y, stretch, patch->tint);
            }
        }
    }
}

void tile_map_draw(const TileMap *map, Brush world, bool above)
{
    Canvas *canvas = world.canvas;
    Printer printer = {map, canvas, .pixels_left = MOST_OVERDRAW * canvas->width * canvas->height};
    Box shown = box_grow(brush_bounds(world), 2 / world.scale);
    for (size_t i = 0; map->backdrop && i < map->backdrop->n_patches; i++) {
        if ((bool)map->backdrop->patches[i]->above == above) {
            Box places = {vec2_subtract(shown.min, map->reaches[i].max),
                          vec2_subtract(shown.max, map->reaches[i].min)};
            print_patch(&printer, world, map->backdrop->patches[i], places);
        }
    }
}

void tile_map_draw_look(const TileMap *map, Brush brush, const WireTileLook *look)
{
    if (look->stamp == 0) {
        return;
    }
    const WireStamp *stamp = map->backdrop->stamps[look->stamp - 1];
    Quad own = quad_of(stamp);
    Quad quad = {brush_to_pixels(brush, own.corner),
                 vec2_scale(vec2_rotate(own.across, brush.direction), brush.scale),
                 vec2_scale(vec2_rotate(own.down, brush.direction), brush.scale)};
    print(&(Printer){.map = map, .canvas = brush.canvas}, stamp, quad, brush.scale, BORDER_CLEAR,
          look->tint);
}
