#include "unit/route/yard.h"

#include <stdio.h>

Rig yard_open(const char *format, ...)
{
    char text[8192] = YARD;
    size_t room = sizeof text - strlen(YARD);
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(text + strlen(YARD), room, format, arguments);
    va_end(arguments);
    assert_true(size >= 0 && (size_t)size < room);
    return rig_open(text, NULL);
}

void run_until(Rig *rig, EventType type, const char *name, uint32_t count)
{
    for (uint32_t tick = 0; rig_count(rig, type, name) < count; tick++) {
        if (tick == 600 * TICKS_PER_SECOND) {
            fail_msg("there is no %s number %u", EVENT_SPELLINGS[type].name, count);
        }
        rig_run(rig, 1);
    }
}

const char *first_targets(Rig *rig, const char *name, uint32_t count)
{
    run_until(rig, EVENT_GO, name, count);
    const char *text = rig_event(rig, EVENT_GO, name, 0).text;
    for (uint32_t i = 1; i < count; i++) {
        text = arena_format(&rig->arena, "%s %s", text, rig_event(rig, EVENT_GO, name, i).text);
    }
    return text;
}

uint32_t claims_on(const Rig *rig, const char *point)
{
    return (uint32_t)rig_property(rig, point, "control_point.claims").number;
}

const char *target_of(Rig *rig, const char *name)
{
    ActorId id = (ActorId)rig_property(rig, name, "route.target").number;
    if (id == NO_ACTOR) {
        return "";
    }
    assert_int_equal(view_id(rig->view, id_slot(id)), id);
    char spelled[ACTOR_NAME_CAPACITY];
    view_spell_name(rig->view, rig->view->actors.items[id_slot(id)].name, spelled);
    return arena_copy_text(&rig->arena, spelled);
}
