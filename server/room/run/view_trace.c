// Nothing here depends on anything but the view, so the same run always gives the same bytes.

#include "room/run/view_trace.h"

static Json *begin_line(const View *view, Trace *trace, const char *event, ActorId id,
                        ActorName name)
{
    Json *line = trace_begin_line(trace, view->tick, event, id);
    if (name.base != NO_SYMBOL) {
        char text[ACTOR_NAME_CAPACITY];
        json_text(line, "name", view_spell_name(view, name, text));
    }
    return line;
}

static void add_result(const View *view, Json *line)
{
    const Standing *standing = &view->standing;
    const RoundResult *result = &standing->result;
    if (result->text[0]) {
        json_text(line, "text", result->text);
    }
    if (result->outcome == OUTCOME_PLAYER_WON) {
        const ViewPlayer *player = view_find_player(view, result->winner);
        json_text(line, "won", player ? player->name : "");
        json_unsigned(line, "winner", result->winner);
    } else if (result->outcome != OUTCOME_UNSAID) {
        json_value(line, "won",
                   result->outcome == OUTCOME_TEAM_WON
                       ? value_text(standing->teams[result->winner].name)
                       : value_boolean(result->outcome == OUTCOME_WON));
    }
}

void view_trace_events(const View *view, Trace *trace)
{
    for (uint32_t i = 0; i < view->events.count; i++) {
        const Event *event = &view->events.items[i];
        const EventSpelling *spelling = &EVENT_SPELLINGS[event->type];
        Json *line = begin_line(view, trace, spelling->name, event->actor, event->name);
        if (spelling->text_key && event->text) {
            json_text(line, spelling->text_key, event->text);
        }
        if (event->type == EVENT_ROUND_END) {
            add_result(view, line);
        }
        trace_end_line(trace);
    }
}

static void add_properties(const View *view, const ViewDetail *detail, Json *line)
{
    bool any = false;
    for (uint32_t i = 0; i < detail->property_count; i++) {
        const ViewProperty *property = &detail->properties[i];
        if (property->is_shown) {
            continue;
        }
        if (!any) {
            json_begin_object(line, "properties");
            any = true;
        }
        json_value(line, view->symbols.items[property->name], property->value);
    }
    if (any) {
        json_end_object(line);
    }
}

void view_trace_states(const View *view, Trace *trace)
{
    uint32_t next_reading = 0;
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        const ViewActor *actor = &view->actors.items[slot];
        if (actor->generation == 0) {
            continue;
        }
        Json *line = begin_line(view, trace, "state", view_id(view, slot), actor->name);
        trace_add_state(line, view->symbols.items[actor->kind], view->motions.items[slot],
                        view->headings.items[slot]);
        const ViewDetail *detail = view_detail(view, slot);
        add_properties(view, detail, line);
        if (detail->parent != NO_ACTOR) {
            json_unsigned(line, "parent", detail->parent);
        }
        while (next_reading < view->readings.count &&
               view->readings.items[next_reading].slot <= slot) {
            const ViewReading *reading = &view->readings.items[next_reading++];
            if (reading->slot == slot) {
                json_fixed(line, reading->name, reading->value, 4);
            }
        }
        trace_end_line(trace);
    }
}
