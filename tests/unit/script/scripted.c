#include "unit/script/scripted.h"

Rig scripted_open(const char *script, const char *more)
{
    Arena arena = {0};
    const char *scene = arena_format(&arena,
                                     "world: {size: [20000, 20000]}\n"
                                     "actors:\n"
                                     "- {name: hero, at: [5000, 5000], script: hero.lua}\n%s",
                                     more);
    Rig rig = rig_open(scene, "hero.lua", script, NULL);
    arena_free(&arena);
    return rig;
}

void scripted_assert_clean(Rig *rig)
{
    assert_string_equal(rig_texts(rig, EVENT_SCRIPT_ERROR, NULL), "");
    assert_string_equal(rig_texts(rig, EVENT_REFUSED, NULL), "");
}

void assert_prints(const char *statements, const char *expected)
{
    Arena arena = {0};
    Rig rig = scripted_open(
        arena_format(&arena, "return {begin_play = function(self) %s end}", statements), "");
    scripted_assert_clean(&rig);
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), expected);
    rig_close(&rig);
    arena_free(&arena);
}
