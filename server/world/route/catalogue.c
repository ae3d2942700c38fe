#include "world/catalogue.h"

#include "base/memory.h"
#include "world/route/order.h"
#include "world/route/order_script.h"

const OrderKind *const ORDER_KINDS[] = {
    [ORDER_SEQUENTIAL] = &SEQUENTIAL_ORDER,
    [ORDER_RANDOM] = &RANDOM_ORDER,
    [ORDER_CUSTOM] = &CUSTOM_ORDER,
};

static const PropertyDef COMMON_PARAMETERS[] = {
    {.name = "bypass", .value = {.type = VALUE_TEXT, .text = "both"}},
    {.name = "retry_delay", .value = {.type = VALUE_NUMBER, .number = 0.5}},
};

// A script may give the common ones other defaults.
static PropertyList with_common(PropertyList own, Arena *arena)
{
    PropertyDef common[] = {COMMON_PARAMETERS[0], COMMON_PARAMETERS[1]};
    PropertyDef *all = ARENA_NEW(arena, PropertyDef, own.count + COUNT_OF(common));
    uint32_t count = 0;
    for (uint32_t i = 0; i < own.count; i++) {
        PropertyDef *place = &all[count];
        for (size_t j = 0; j < COUNT_OF(common); j++) {
            place = strcmp(own.items[i].name, common[j].name) == 0 ? &common[j] : place;
        }
        count += place == &all[count];
        *place = own.items[i];
    }
    memcpy(&all[count], common, sizeof common);
    return (PropertyList){all, count + COUNT_OF(common)};
}

OrderCatalogue orders_list(const Scene *scene, Arena *arena)
{
    OrderEntry *entries = ARENA_NEW(arena, OrderEntry, ORDER_CUSTOM + scene->order_script_count);
    uint32_t count = 0;
    _Static_assert(ORDER_CUSTOM + 1 == COUNT_OF(ORDER_KINDS), "those written in C come first");
    for (; count < ORDER_CUSTOM; count++) {
        const OrderKind *kind = ORDER_KINDS[count];
        entries[count] = (OrderEntry){kind->type, kind->name, kind->description,
                                      with_common(kind->parameters, arena)};
    }
    Runtime *runtime = runtime_create(NULL);
    for (uint32_t i = 0; i < scene->order_script_count; i++) {
        const OrderScript *script = &scene->order_scripts[i];
        Declaration declared;
        ScriptFault fault;
        if (order_script_open(runtime, script, &declared, &fault)) {
            entries[count++] = (OrderEntry){
                script->type, arena_copy_text(arena, declared.name),
                arena_copy_text(arena, declared.description),
                with_common(order_script_parameters(runtime, &declared, arena), arena)};
        }
    }
    runtime_destroy(runtime);
    return (OrderCatalogue){entries, count};
}

static void check_script(Runtime *runtime, const Scene *scene, const OrderScript *script,
                         Problems *problems)
{
    Declaration declaration;
    ScriptFault fault;
    bool is_sound = order_script_open(runtime, script, &declaration, &fault);
    bool is_used = false;
    for (uint32_t i = 0; i < scene->order_count; i++) {
        if (scene->orders[i]->script == script) {
            is_used = true;
            if (is_sound) {
                order_script_check(runtime, &declaration, scene->orders[i], problems);
            }
        }
    }
    if (!is_sound) {
        (is_used ? problems_error : problems_warn)(problems, fault.place, "%s",
                                                   fault.cause.message);
    }
}

void orders_check(const Scene *scene, Problems *problems)
{
    Runtime *runtime = runtime_create(NULL);
    for (uint32_t i = 0; i < scene->order_script_count; i++) {
        check_script(runtime, scene, &scene->order_scripts[i], problems);
    }
    runtime_destroy(runtime);
}
