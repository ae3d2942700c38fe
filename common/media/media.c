#include "media/media.h"

#include <string.h>

#include "base/memory.h"

// What people are likely to try.
static const struct {
    size_t offset;
    const char *mark, *name;
} OTHER_IMAGES[] = {
    {0, "\xFF\xD8\xFF", "JPEG"}, {0, "GIF8", "GIF"},
    {8, "WEBP", "WebP"},         {0, "BM", "BMP"},
    {0, "8BPS", "Photoshop"},    {0, "\x1F\x8B", "compressed"},
};

bool media_has_mark(const ArtFile *file, size_t offset, const char *mark)
{
    size_t size = strlen(mark);
    return offset + size <= file->size && memcmp(file->bytes + offset, mark, size) == 0;
}

bool media_check_sides(double width, double height, Error *error)
{
    if (!(width > 0 && height > 0)) {
        return error_set(error, "it has no width or no height");
    }
    return (width <= LIMIT_IMAGE_SIDE && height <= LIMIT_IMAGE_SIDE) ||
           error_set(error, "it is %.0f by %.0f pixels, past the limit of %d a side", width, height,
                     LIMIT_IMAGE_SIDE);
}

// A `<` comes first, but for a byte-order mark and white space, in UTF-8 or in UTF-16.
static bool may_be_xml(const ArtFile *file)
{
    size_t at = 0;
    while (at < file->size && strchr(" \t\r\n\xEF\xBB\xBF\xFE\xFF", file->bytes[at])) {
        at++;
    }
    return media_has_mark(file, at, "<");
}

bool media_check_image(ArtFile *file, Error *error)
{
    if (media_has_mark(file, 0, "\x89PNG")) {
        return media_check_png(file, error);
    }
    if (may_be_xml(file)) {
        return media_check_svg(file, error);
    }
    for (size_t i = 0; i < COUNT_OF(OTHER_IMAGES); i++) {
        if (media_has_mark(file, OTHER_IMAGES[i].offset, OTHER_IMAGES[i].mark)) {
            return error_set(error, "it is a %s file; save it as PNG or as plain SVG",
                             OTHER_IMAGES[i].name);
        }
    }
    return error_set(error, file->size == 0 ? "it is empty" : "it is neither PNG nor SVG");
}
