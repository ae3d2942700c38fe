// The limits on the process that draws an SVG file. A stand-in for SDL_image's renderer takes as
// much memory as a test says, which no real file would do alike in every version of SDL_image.

// Labels: long

#include "view/paint/svg.h"

#include <SDL_image.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "unit/memory_cap.h"
#include "unit/testing.h"

// The file is a number of MiB. The picture is as wide as the seconds that the process may use.
SDL_Surface *IMG_LoadSizedSVG_RW(SDL_RWops *src, int width, int height)
{
    size_t bytes = (size_t)SDL_ReadLE16(src) << 20;
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct rlimit seconds;
    if (memory == MAP_FAILED || munmap(memory, bytes) != 0 ||
        getrlimit(RLIMIT_CPU, &seconds) != 0) {
        return NULL;
    }
    width = seconds.rlim_max < (rlim_t)width ? (int)seconds.rlim_max : width;
    return SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_ARGB8888);
}

static SDL_Surface *draw_taking(uint16_t mebibytes)
{
    const uint8_t file[] = {(uint8_t)mebibytes, (uint8_t)(mebibytes >> 8)};
    return svg_draw(file, sizeof file, 16, 16, false);
}

static void a_drawing_may_take_512_mib_and_three_seconds(void **state)
{
    (void)state;
    assert_null(draw_taking(513));
    SDL_Surface *drawn = draw_taking(511);
    assert_non_null(drawn);
    assert_int_equal(drawn->w, 3);
    SDL_FreeSurface(drawn);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drawing_may_take_512_mib_and_three_seconds)};
    cap_memory(1024);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
