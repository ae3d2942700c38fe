// Shaping a line costs far more than copying it, and most lines stay the same from one frame to the
// next. So each is rendered once, into a table where a newcomer replaces whatever had its slot.

#include "view/paint/font.h"

#include <SDL_ttf.h>
#include <glob.h>

#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"

enum {
    CACHED_LINES = 1024,
    LONGEST_LINE_BYTES = 600,
};

typedef struct Line {
    uint64_t key;
    SDL_Surface *coverage; // a byte for each pixel
} Line;

typedef struct Face {
    TTF_Font *file;
    int size_px;
} Face;

struct Font {
    Face faces[2]; // regular, bold
    Line lines[CACHED_LINES];
};

static const char *const FOLDERS[] = {
    "/usr/share/fonts/*/*",
    "/usr/share/fonts/*",
    "/usr/local/share/fonts/*",
};

static const char *const FAMILIES[][2] = {
    {"DejaVuSans.ttf", "DejaVuSans-Bold.ttf"},
    {"NotoSans-Regular.ttf", "NotoSans-Bold.ttf"},
    {"LiberationSans-Regular.ttf", "LiberationSans-Bold.ttf"},
    {"FreeSans.ttf", "FreeSansBold.ttf"},
};

static TTF_Font *find_file(const char *name)
{
    TTF_Font *file = NULL;
    for (size_t i = 0; i < COUNT_OF(FOLDERS) && !file; i++) {
        char pattern[256];
        snprintf(pattern, sizeof pattern, "%s/%s", FOLDERS[i], name);
        glob_t found;
        if (glob(pattern, 0, NULL, &found) == 0) {
            file = TTF_OpenFont(found.gl_pathv[0], 16);
        }
        globfree(&found);
    }
    return file;
}

Font *font_open(Error *error)
{
    if (TTF_Init() != 0) {
        error_set(error, "cannot draw text: %s", TTF_GetError());
        return NULL;
    }
    Font *font = MEMORY_NEW(Font);
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++) {
        font->faces[0].file = find_file(FAMILIES[i][0]);
        if (font->faces[0].file) {
            font->faces[1].file = find_file(FAMILIES[i][1]);
            return font;
        }
    }
    font_close(font);
    error_set(error, "found no font under /usr/share/fonts; install DejaVu Sans "
                     "(the package fonts-dejavu-core)");
    return NULL;
}

void font_close(Font *font)
{
    if (!font) {
        return;
    }
    for (size_t i = 0; i < CACHED_LINES; i++) {
        SDL_FreeSurface(font->lines[i].coverage);
    }
    TTF_CloseFont(font->faces[0].file);
    TTF_CloseFont(font->faces[1].file);
    TTF_Quit();
    free(font);
}

static int whole_pixels(Brush brush, float length)
{
    return (int)lrintf(length * brush.scale);
}

static TTF_Font *sized_face(Font *font, Brush brush, TextStyle style)
{
    Face *face = &font->faces[style.bold && font->faces[1].file];
    int size_px = SDL_max(whole_pixels(brush, style.size), 4);
    if (face->size_px != size_px) {
        face->size_px = size_px;
        TTF_SetFontSize(face->file, size_px);
        TTF_SetFontHinting(face->file, TTF_HINTING_LIGHT);
    }
    return face->file;
}

// How many bytes of the text fit a width.
static size_t bytes_that_fit(TTF_Font *face, const char *text, int width_px)
{
    int characters = 0;
    TTF_MeasureUTF8(face, text, width_px, NULL, &characters);
    size_t size = 0;
    for (; text[size] && characters > 0; characters--) {
        do {
            size++;
        } while ((text[size] & 0xC0) == 0x80);
    }
    return size;
}

// Null for text that leaves no mark.
static const SDL_Surface *rendered(Font *font, Brush brush, TextStyle style, const char *text)
{
    int limit_px = whole_pixels(brush, style.max_width);
    uint64_t manner = (uint64_t)limit_px << 32 | whole_pixels(brush, style.size) << 1 | style.bold;
    uint64_t key = hash_combine(hash_text(text), manner);
    Line *line = &font->lines[key % CACHED_LINES];
    if (line->key == key) {
        return line->coverage;
    }

    static const char ELLIPSIS[] = "…";
    char shown[LONGEST_LINE_BYTES + sizeof ELLIPSIS];
    text_copy(shown, LONGEST_LINE_BYTES, text);
    TTF_Font *face = sized_face(font, brush, style);
    if (limit_px > 0 && shown[bytes_that_fit(face, shown, limit_px)] != '\0') {
        size_t kept = bytes_that_fit(face, shown, limit_px - whole_pixels(brush, style.size));
        memcpy(shown + kept, ELLIPSIS, sizeof ELLIPSIS);
    }
    SDL_FreeSurface(line->coverage);
    line->key = key;
    line->coverage = TTF_RenderUTF8_Shaded(face, shown, (SDL_Color){255, 255, 255, 255},
                                           (SDL_Color){0, 0, 0, 255});
    return line->coverage;
}

float font_measure(Font *font, Brush brush, TextStyle style, const char *text)
{
    const SDL_Surface *line = rendered(font, brush, style, text);
    return line ? (float)line->w / brush.scale : 0;
}

static void stamp(Canvas *canvas, const SDL_Surface *line, int left, int top, Colour colour)
{
    uint32_t opacity = (colour >> 24) + 2;
    for (int y = SDL_max(0, -top); y < SDL_min(line->h, canvas->height - top); y++) {
        const uint8_t *coverage = (const uint8_t *)line->pixels + y * line->pitch;
        Colour *row = canvas->pixels + (size_t)(top + y) * canvas->width;
        for (int x = SDL_max(0, -left); x < SDL_min(line->w, canvas->width - left); x++) {
            if (coverage[x] > 0) {
                row[left + x] = colour_blend(row[left + x], colour, coverage[x] * opacity >> 8);
            }
        }
    }
}

float font_draw(Font *font, Brush brush, Vec2 at, TextStyle style, const char *text)
{
    const SDL_Surface *line = rendered(font, brush, style, text);
    if (!line) {
        return 0;
    }
    Vec2 pixel = brush_to_pixels(brush, at);
    int left = (int)lrintf(pixel.x - (float)(line->w * (int)style.align) / 2);
    int top = (int)lrintf(pixel.y - (float)line->h / 2);
    if (style.shadowed) {
        stamp(brush.canvas, line, left + 1, top + 1,
              colour_faded(style.colour & 0xFF000000, 0.65f));
    }
    stamp(brush.canvas, line, left, top, style.colour);
    return (float)line->w / brush.scale;
}

const char *font_wrap(Font *font, Brush brush, TextStyle style, const char *text, char *line,
                      size_t capacity)
{
    text_copy(line, capacity, text);
    size_t size =
        bytes_that_fit(sized_face(font, brush, style), line, whole_pixels(brush, style.max_width));
    if (text[size] != '\0') {
        const char *space = memrchr(line, ' ', size + 1);
        size = space && space > line ? (size_t)(space - line) : size;
    }
    size = size > 0 ? size : strlen(line);
    line[size] = '\0';
    return text + size + strspn(text + size, " ");
}
