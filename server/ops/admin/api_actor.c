// One actor, found by its id, its name or a place, with all that the view has on it.

#include "ops/admin/api_world.h"

static Slot find_named(const View *view, const char *name)
{
    const char *dot = strrchr(name, '.');
    unsigned long number = dot ? strtoul(dot + 1, NULL, 10) : 0;
    // Nearly all actors share a few bases, so each base is compared only as it changes.
    Symbol base = NO_SYMBOL;
    bool is_prefix = false;
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        const ViewActor *actor = &view->actors.items[slot];
        if (actor->name.base != base) {
            base = actor->name.base;
            const char *text = view->symbols.items[base];
            is_prefix = base != NO_SYMBOL && strncmp(name, text, strlen(text)) == 0;
        }
        char spelled[ACTOR_NAME_CAPACITY];
        if (is_prefix && (actor->name.number == 0 || actor->name.number == number) &&
            strcmp(view_spell_name(view, actor->name, spelled), name) == 0) {
            return slot;
        }
    }
    return NO_SLOT;
}

static Slot find_nearest(const View *view, Vec2 place)
{
    Slot nearest = NO_SLOT;
    float least = INFINITY;
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        float distance = vec2_distance_squared(place, view->motions.items[slot].position);
        if (distance < least && view->actors.items[slot].generation != 0) {
            least = distance;
            nearest = slot;
        }
    }
    return nearest;
}

static bool find_actor(ApiCall *call, const View *view, Slot *slot)
{
    const char *name = http_query(call->request, "name");
    double id, x, y;
    if (name) {
        *slot = find_named(view, name);
    } else if (http_query(call->request, "id")) {
        if (!api_query_number(call, "id", 1, 0x1p53 - 1, &id)) {
            return false;
        }
        *slot = view_has_actor(view, (ActorId)id) ? id_slot((ActorId)id) : NO_SLOT;
    } else if (!http_query(call->request, "x")) {
        return error_set(&call->error, "give \"id\", \"name\", or \"x\" and \"y\" after the ?");
    } else if (api_query_number(call, "x", -1e9, 1e9, &x) &&
               api_query_number(call, "y", -1e9, 1e9, &y)) {
        *slot = find_nearest(view, (Vec2){(float)x, (float)y});
    } else {
        return false;
    }
    return true;
}

static void write_values(Json *json, const View *view, Slot slot)
{
    const ViewDetail *detail = view_detail(view, slot);
    json_begin_object(json, "properties");
    for (uint32_t i = 0; i < detail->property_count; i++) {
        const ViewProperty *property = &detail->properties[i];
        json_value(json, view->symbols.items[property->name], property->value);
    }
    json_end_object(json);
    json_begin_object(json, "readings");
    for (uint32_t i = 0; i < view->readings.count; i++) {
        if (view->readings.items[i].slot == slot) {
            json_fixed(json, view->readings.items[i].name, view->readings.items[i].value, 2);
        }
    }
    json_end_object(json);
}

static void write_actor(Json *json, const View *view, Slot slot)
{
    const ViewActor *actor = &view->actors.items[slot];
    json_begin_object(json, "actor");
    api_write_figure(json, view, slot);
    json_fixed(json, "vx", view->motions.items[slot].velocity.x, 1);
    json_fixed(json, "vy", view->motions.items[slot].velocity.y, 1);
    json_fixed(json, "max_speed", actor->max_speed, 1);
    json_boolean(json, "hidden", actor->hidden);
    if (view_detail(view, slot)->parent != NO_ACTOR) {
        json_unsigned(json, "parent", view_detail(view, slot)->parent);
    }
    write_values(json, view, slot);
    json_end_object(json);
}

bool api_get_actor(ApiCall *call)
{
    const View *view = run_view(room_run(call->room));
    Slot slot = NO_SLOT;
    if (!api_check_instance(call) || !find_actor(call, view, &slot)) {
        return false;
    }
    if (slot == NO_SLOT) {
        json_text(call->result, "actor", NULL);
    } else {
        write_actor(call->result, view, slot);
    }
    return true;
}
