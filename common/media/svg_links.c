#include "media/svg_links.h"

#include <ctype.h>
#include <sodium.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

#define SPACES " \t\r\n\f"

static bool starts_with(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

// A JPEG file is segments, each 0xFF | marker | length (2). The start of a frame has the sides.
static bool check_jpeg(ArtFile *file, Error *error)
{
    for (size_t at = 2; at + 9 <= file->size && file->bytes[at] == 0xFF;) {
        const uint8_t *segment = file->bytes + at;
        uint8_t marker = segment[1];
        if ((marker & 0xF0) == 0xC0 && marker != 0xC4 && marker != 0xC8 && marker != 0xCC) {
            file->height = segment[5] << 8 | segment[6];
            file->width = segment[7] << 8 | segment[8];
            return media_check_sides(file->width, file->height, error);
        }
        at += marker == 0xFF ? 1 : 2 + (segment[2] << 8 | segment[3]);
    }
    return error_set(error, "its header is damaged");
}

// A browser goes by a picture's bytes, whatever type the link gives, and so does this.
static bool check_held_picture(const char *base64, uint64_t *pixels, Error *error)
{
    size_t length = strlen(base64), size = 0;
    uint8_t *bytes = memory_zeroed(length + 1, 1);
    bool is_base64 = sodium_base642bin(bytes, length, base64, length, SPACES, &size, NULL,
                                       sodium_base64_VARIANT_ORIGINAL) == 0;
    ArtFile file = {.bytes = bytes, .size = is_base64 ? (uint32_t)size : 0};
    bool is_sound = media_has_mark(&file, 0, "\x89PNG") ? media_check_png(&file, error)
                    : media_has_mark(&file, 0, "\xFF\xD8")
                        ? check_jpeg(&file, error)
                        : error_set(error, "it is neither PNG nor JPEG");
    free(bytes);
    if (!is_sound) {
        return error_set(error, "there is a bad picture inside it: %s", error->message);
    }
    *pixels += (uint64_t)file.width * file.height;
    return *pixels <= (uint64_t)LIMIT_IMAGE_SIDE * LIMIT_IMAGE_SIDE ||
           error_set(error, "the pictures inside it are past the limit of %d pixels in all",
                     LIMIT_IMAGE_SIDE * LIMIT_IMAGE_SIDE);
}

static bool refuse_outside(const char *link, size_t length, Error *error)
{
    return error_set(error, "it refers to \"%.*s\", which is outside it; embed that, or remove it",
                     (int)(length < 80 ? length : 80), link);
}

bool svg_check_link(const char *link, uint64_t *pixels, Error *error)
{
    link += strspn(link, SPACES);
    if (link[0] == '#' || link[0] == '\0') {
        return true;
    }
    const char *encoding = link + strcspn(link, ";,");
    if (!starts_with(link, "data:")) {
        return refuse_outside(link, strlen(link), error);
    }
    const char *base64 = starts_with(encoding, ";base64,") ? strchr(encoding, ',') + 1 : "";
    return check_held_picture(base64, pixels, error);
}

// In CSS any letter may be written as a backslash and its number, so `\75rl(` is `url(`.
char *svg_without_escapes(const char *style)
{
    char *plain = memory_copy_text(style), *to = plain;
    for (const char *at = style; *at;) {
        bool is_escape = at[0] == '\\' && at[1];
        at += is_escape;
        if (!is_escape || !isxdigit((uint8_t)*at)) {
            *to++ = *at++;
            continue;
        }
        char digits[7] = {0};
        for (size_t i = 0; i + 1 < sizeof digits && isxdigit((uint8_t)*at); i++) {
            digits[i] = *at++;
        }
        at += at[0] == '\r' && at[1] == '\n' ? 2 : *at && strchr(SPACES, *at);
        long code = strtol(digits, NULL, 16);
        *to++ = (char)(code < 0x80 && isalnum((int)code) ? code : '?');
    }
    *to = '\0';
    return plain;
}

static bool check_url(const char *url, Error *error)
{
    url += strspn(url, SPACES);
    url += *url == '"' || *url == '\'';
    return url[0] == '#' || starts_with(url, "data:font/") ||
           starts_with(url, "data:application/font-") ||
           starts_with(url, "data:application/x-font-") ||
           refuse_outside(url, strcspn(url, "\"')"), error);
}

bool svg_check_style(const char *style, Error *error)
{
    // These take an address as a plain string.
    static const char *const FETCHERS[] = {"@import", "image-set(", "image(", "src("};
    if (!strpbrk(style, "(@")) {
        return true;
    }
    char *plain = svg_without_escapes(style);
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < COUNT_OF(FETCHERS); i++) {
        is_sound = !strcasestr(plain, FETCHERS[i]) ||
                   error_set(error, "its style has \"%s\", which fetches a file", FETCHERS[i]);
    }
    for (const char *at = plain; is_sound && *at; at++) {
        is_sound = !starts_with(at, "url(") || check_url(at + strlen("url("), error);
    }
    free(plain);
    return is_sound;
}
