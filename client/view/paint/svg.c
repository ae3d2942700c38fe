#include "view/paint/svg.h"

#include <SDL_image.h>
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LIMIT_DRAWING_SECONDS = 3, // of processor time
    LIMIT_DRAWING_BYTES = 512 << 20,
    PATIENCE_SECONDS = 60, // for a child that was forked while another thread held a lock
    PIXEL_BYTES = 4,
};

// What the child leaves in the memory that it shares.
typedef struct Drawing {
    int width, height; // 0 until the pixels are whole
    uint32_t pixels[];
} Drawing;

static SDL_Surface *draw_here(const uint8_t *bytes, uint32_t size, int width, int height)
{
    SDL_RWops *stream = SDL_RWFromConstMem(bytes, (int)size);
    if (!stream) {
        return NULL;
    }
    SDL_Surface *drawn = IMG_LoadSizedSVG_RW(stream, width, height);
    SDL_Surface *surface =
        drawn ? SDL_ConvertSurfaceFormat(drawn, SDL_PIXELFORMAT_ARGB8888, 0) : NULL;
    SDL_FreeSurface(drawn);
    SDL_RWclose(stream);
    return surface;
}

static void limit_this_process(void)
{
    char pages[32] = "";
    FILE *sizes = fopen("/proc/self/statm", "r");
    if (sizes && fgets(pages, sizeof pages, sizes)) {
        rlim_t bytes = strtoul(pages, NULL, 10) * sysconf(_SC_PAGESIZE) + LIMIT_DRAWING_BYTES;
        setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes});
    }
    if (sizes) {
        fclose(sizes);
    }
    setrlimit(RLIMIT_CPU, &(struct rlimit){LIMIT_DRAWING_SECONDS, LIMIT_DRAWING_SECONDS});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    alarm(PATIENCE_SECONDS);
}

// The renderer rounds its sides up, so they may be a pixel more than was asked for.
static bool fits(int width, int height, int most_width, int most_height)
{
    return width > 0 && height > 0 && width <= most_width + 1 && height <= most_height + 1;
}

static void draw_as_child(const uint8_t *bytes, uint32_t size, int width, int height,
                          Drawing *drawing)
{
    limit_this_process();
    const SDL_Surface *drawn = draw_here(bytes, size, width, height);
    if (drawn && fits(drawn->w, drawn->h, width, height)) {
        SDL_ConvertPixels(drawn->w, drawn->h, SDL_PIXELFORMAT_ARGB8888, drawn->pixels, drawn->pitch,
                          SDL_PIXELFORMAT_ARGB8888, drawing->pixels, drawn->w * PIXEL_BYTES);
        drawing->width = drawn->w;
        drawing->height = drawn->h;
    }
    _exit(0);
}

static SDL_Surface *copy_of(Drawing *drawing)
{
    SDL_Surface *shared = SDL_CreateRGBSurfaceWithFormatFrom(
        drawing->pixels, drawing->width, drawing->height, 8 * PIXEL_BYTES,
        drawing->width * PIXEL_BYTES, SDL_PIXELFORMAT_ARGB8888);
    SDL_Surface *copy = shared ? SDL_DuplicateSurface(shared) : NULL;
    SDL_FreeSurface(shared);
    return copy;
}

SDL_Surface *svg_draw(const uint8_t *bytes, uint32_t size, int width, int height, bool is_trusted)
{
    if (is_trusted) {
        return draw_here(bytes, size, width, height);
    }
    size_t capacity = sizeof(Drawing) + (size_t)(width + 1) * (height + 1) * PIXEL_BYTES;
    Drawing *drawing =
        mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (drawing == MAP_FAILED) {
        return NULL;
    }
    pid_t child = fork();
    if (child == 0) {
        draw_as_child(bytes, size, width, height, drawing);
    }
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    SDL_Surface *surface =
        fits(drawing->width, drawing->height, width, height) ? copy_of(drawing) : NULL;
    munmap(drawing, capacity);
    if (!surface) {
        fprintf(
            stderr,
            "warning: the scene's SVG file of %u bytes cannot be drawn within the limits of %d s "
            "and %d MiB, so it is left out\n",
            size, LIMIT_DRAWING_SECONDS, LIMIT_DRAWING_BYTES >> 20);
    }
    return surface;
}
