// Sizes come in steps of the square root of two. So zooming makes few new images, and drawing never
// shrinks one by so much that it skips pixels.

#include "view/paint/album.h"

#include <SDL_image.h>

#include "base/hash.h"
#include "view/paint/svg.h"

enum {
    // Past this the album starts afresh. It has room for all of a scene's files, and as much again.
    MOST_PIXELS = 2 * LIMIT_ART_PIXELS,
    MOST_IMAGES = 1 << 16,
    // An SVG file is drawn with no more than this, or than its own size asks for.
    MOST_SVG_PIXELS = 1 << 21,
};

Picture picture_of_file(const ArtFile *file)
{
    if (!file || (file->type != FILE_PNG && file->type != FILE_SVG) || file->width == 0 ||
        file->height == 0) {
        return (Picture){0};
    }
    // A server could give the same bytes other sides in another scene.
    uint64_t sides = (uint64_t)file->width << 32 | file->height;
    return (Picture){.id = hash_bytes(sides, &file->hash, sizeof file->hash),
                     .bytes = file->bytes,
                     .size = file->size,
                     .width = file->width,
                     .height = file->height,
                     .is_svg = file->type == FILE_SVG};
}

static Image premultiplied(const SDL_Surface *surface, Colour transparent)
{
    Image image = image_make(surface->w, surface->h);
    for (int y = 0; y < surface->h; y++) {
        const Colour *from = (const Colour *)surface->pixels + (size_t)y * (surface->pitch / 4);
        Colour *row = image_row(&image, y);
        for (int x = 0; x < surface->w; x++) {
            uint32_t alpha = from[x] == transparent ? 0 : from[x] >> 24;
            row[x] = alpha << 24;
            for (int shift = 0; shift < 24 && alpha > 0; shift += 8) {
                row[x] |= ((from[x] >> shift & 0xFF) * alpha + 127) / 255 << shift;
            }
        }
    }
    return image;
}

static SDL_Surface *load_png(const Picture *picture)
{
    uint32_t true_width, true_height;
    bool is_as_told = png_read_sides(picture->bytes, picture->size, &true_width, &true_height) &&
                      true_width == picture->width && true_height == picture->height;
    SDL_RWops *stream = is_as_told ? SDL_RWFromConstMem(picture->bytes, (int)picture->size) : NULL;
    if (!stream) {
        return NULL;
    }
    SDL_Surface *loaded = IMG_LoadPNG_RW(stream);
    SDL_Surface *surface =
        loaded ? SDL_ConvertSurfaceFormat(loaded, SDL_PIXELFORMAT_ARGB8888, 0) : NULL;
    SDL_FreeSurface(loaded);
    SDL_RWclose(stream);
    return surface;
}

// Each decoder is named, and its size is settled first, so that no file chooses either.
static Image decode(Album *album, const Picture *picture, int width, int height, Colour transparent)
{
    if (int_map_get(&album->broken, picture->id) != INT_MAP_ABSENT) {
        return (Image){0};
    }
    SDL_Surface *surface = picture->is_svg ? svg_draw(picture->bytes, picture->size, width, height,
                                                      picture->is_built_in)
                                           : load_png(picture);
    if (!surface) {
        int_map_set(&album->broken, picture->id, true);
    }
    Image image = surface && surface->w > 0 && surface->h > 0 ? premultiplied(surface, transparent)
                                                              : (Image){0};
    SDL_FreeSurface(surface);
    return image;
}

static Image keep(Album *album, uint64_t key, Image image)
{
    int_map_set(&album->places, key, album->images.count);
    ARRAY_PUSH(&album->images, image);
    album->pixel_count += (size_t)image.width * image.height;
    return image;
}

// All of a picture. `scale` counts only for SVG.
static Image get_whole(Album *album, Cutting cutting, float scale)
{
    const Picture *picture = cutting.picture;
    scale = picture->is_svg ? scale : 1;
    int width = (int)float_max(roundf((float)picture->width * scale), 1);
    int height = (int)float_max(ceilf((float)picture->height * scale), 1);
    uint64_t key = hash_combine(picture->id, (uint64_t)cutting.transparent << 32 | (uint32_t)width);
    key = hash_combine(key, cutting.is_whitened);
    uint32_t place = int_map_get(&album->places, key);
    if (place != INT_MAP_ABSENT) {
        return album->images.items[place];
    }
    Image image = decode(album, picture, width, height, cutting.transparent);
    if (cutting.is_whitened) {
        image_whiten(&image);
    }
    return keep(album, key, image);
}

// The pixels, of `count`, from one share of the way across to another. There is at least one.
static Span span_between(float from, float to, int count)
{
    int first = (int)float_clamp(roundf(from * (float)count), 0, (float)count - 1);
    return (Span){first,
                  (int)float_clamp(roundf(to * (float)count), (float)first + 1, (float)count)};
}

static int at_most(float wanted, Span span)
{
    return (int)float_clamp(roundf(wanted), 1, (float)(span.end - span.first));
}

static Image cut(Album *album, Cutting cutting, float scale)
{
    const Picture *picture = cutting.picture;
    Vec2 size = vec2_subtract(cutting.area.max, cutting.area.min);
    Vec2 whole_size = {(float)picture->width, (float)picture->height};
    // An SVG file is drawn so that each frame or tile is a whole number of pixels wide.
    Image whole = get_whole(album, cutting, float_max(floorf(size.x * scale), 1) / size.x);
    if (!whole.pixels) {
        return whole;
    }
    Span columns = span_between(cutting.area.min.x / whole_size.x,
                                cutting.area.max.x / whole_size.x, whole.width);
    Span rows = span_between(cutting.area.min.y / whole_size.y, cutting.area.max.y / whole_size.y,
                             whole.height);
    scale = picture->is_svg ? INFINITY : scale;
    Image image = image_shrink(&whole, columns, rows, at_most(size.x * scale, columns),
                               at_most(size.y * scale, rows));
    if (cutting.dye != NO_COLOUR) {
        image_dye(&image, cutting.dye);
    }
    image_set_border(&image, cutting.border);
    return image;
}

static float largest_scale(const Picture *picture)
{
    float width = (float)picture->width, height = (float)picture->height;
    float scale = float_min(sqrtf(MOST_SVG_PIXELS / (width * height)),
                            LIMIT_IMAGE_SIDE / float_max(width, height));
    return picture->is_svg ? float_max(scale, 1) : 1;
}

Image album_get(Album *album, Cutting cutting, float zoom)
{
    const Picture *picture = cutting.picture;
    Vec2 size = vec2_subtract(cutting.area.max, cutting.area.min);
    if (!picture->bytes || picture->width > LIMIT_IMAGE_SIDE ||
        picture->height > LIMIT_IMAGE_SIDE || !(size.x > 0 && size.y > 0 && zoom > 0)) {
        return (Image){0};
    }
    zoom = float_max(zoom, 1 / float_max(size.x, size.y));
    float scale = float_min(exp2f(ceilf(2 * log2f(zoom) - 0.01f) / 2), largest_scale(picture));
    const float shape[] = {cutting.area.min.x, cutting.area.min.y, size.x, size.y, scale};
    uint64_t key = hash_combine(picture->id + cutting.border,
                                (uint64_t)cutting.dye << 32 | cutting.transparent);
    key = hash_bytes(hash_combine(key, cutting.is_whitened), shape, sizeof shape);
    uint32_t place = int_map_get(&album->places, key);
    if (place != INT_MAP_ABSENT) {
        return album->images.items[place];
    }
    if (album->pixel_count > MOST_PIXELS || album->images.count > MOST_IMAGES) {
        album_free(album);
    }
    return keep(album, key, cut(album, cutting, scale));
}

void album_free(Album *album)
{
    for (uint32_t i = 0; i < album->images.count; i++) {
        image_free(&album->images.items[i]);
    }
    ARRAY_FREE(&album->images);
    int_map_free(&album->places);
    int_map_free(&album->broken);
    *album = (Album){0};
}
