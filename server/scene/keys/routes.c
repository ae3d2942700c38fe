// The keys of control points, routes and move orders.

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "scene/bind.h"
#include "scene/keys/tables.h"

static const char *const ORDER_NAMES[] = {"sequential", "random"};
const char *const BYPASS_NAMES[] = {"none", "targeted", "occupied", "both", NULL};
static const char *const PRIORITY_NAMES[] = {"ignore", "in_range", "always", NULL};

#define ORDER(field) offsetof(OrderDef, field)
const Key ORDER_KEYS[] = {
    {.name = "type", .form = FORM_NAME},
    {"bypass", read_word, ORDER(bypass), "both", GIVEN(OrderDef, has_bypass),
     .words = BYPASS_NAMES},
    {"retry_delay", read_float, ORDER(retry_delay), "0.5", SECONDS,
     GIVEN(OrderDef, has_retry_delay)},
    {0},
};

const Key SEQUENTIAL_KEYS[] = {
    {"looped", read_bool, ORDER(looped), .fallback = "true"},
    {0},
};

const Key RANDOM_KEYS[] = {
    {"nearest", read_int, ORDER(nearest), "0", .range = {0, LIMIT_ACTORS}},
    {"priority", read_word, ORDER(priority), "ignore", .words = PRIORITY_NAMES},
    {0},
};

OrderType order_type_named(const char *name)
{
    OrderType type = 0;
    while (type != ORDER_CUSTOM && strcasecmp(name, ORDER_NAMES[type]) != 0) {
        type++;
    }
    return type;
}

static bool read_order_type(Binder *binder, const Node *type, OrderDef *order)
{
    if (!check_name(binder, "type", type)) {
        return false;
    }
    order->type = order_type_named(type->text);
    if (order->type != ORDER_CUSTOM) {
        return true;
    }
    const Scene *scene = binder->scene;
    for (uint32_t i = 0; i < scene->order_script_count; i++) {
        const OrderScript *script = &scene->order_scripts[i];
        if (!strcmp(type->text, script->type) ||
            (!order->script && !strcasecmp(type->text, script->type))) {
            order->script = script;
        }
    }
    if (order->script) {
        return true;
    }
    Suggestion suggestion = {.typed = type->text};
    for (uint32_t i = 0; i < COUNT_OF(ORDER_NAMES) + scene->order_script_count; i++) {
        binder_offer(binder, &suggestion,
                     i < COUNT_OF(ORDER_NAMES)
                         ? ORDER_NAMES[i]
                         : scene->order_scripts[i - COUNT_OF(ORDER_NAMES)].type);
    }
    problems_error(binder->problems, type->place, "unknown order \"%s\"%s", type->text,
                   suggestion.best ? did_you_mean(binder, &suggestion)
                                   : "; \"drover orders\" lists those on offer");
    return false;
}

static bool bind_order_keys(Binder *binder, const Node *keys, OrderDef *order)
{
    if (order->type != ORDER_CUSTOM) {
        Part parts[] = {{ORDER_KEYS, order},
                        {order->type == ORDER_RANDOM ? RANDOM_KEYS : SEQUENTIAL_KEYS, order}};
        return bind_parts(binder, ORDER_NAMES[order->type], keys, parts, COUNT_OF(parts));
    }
    bool fine = read_values(binder, keys, ORDER_KEYS, &order->parameters);
    for (const Key *key = ORDER_KEYS; key->name; key++) {
        const Node *value = node_get(keys, key->name);
        if (value) {
            const Node *one = node_with(binder->arena, NULL, key->name, value);
            fine &= bind_table(binder, "order", one, ORDER_KEYS, order);
        }
    }
    return fine;
}

// An order replaces the one before it whole, so it always starts from the defaults.
static bool read_order(Binder *binder, const Key *key, const Node *node, void *field)
{
    if (node->type == NODE_LIST) {
        return refuse_value(binder, key->name, node, "an order's type, or {type: TYPE, ...}");
    }
    OrderDef *order = ARENA_NEW(binder->arena, OrderDef, 1);
    order->place = node->place;
    bind_defaults(binder, ORDER_KEYS, order);
    bind_defaults(binder, SEQUENTIAL_KEYS, order);
    bind_defaults(binder, RANDOM_KEYS, order);
    const Node *type = node->type == NODE_SCALAR ? node : node_get(node, "type");
    if ((type && !read_order_type(binder, type, order)) ||
        (node->type == NODE_MAP && !bind_order_keys(binder, node, order))) {
        return false;
    }
    if (order->nearest == 1 || order->nearest == 2) {
        problems_warn(binder->problems, node_get(node, "nearest")->place,
                      "with \"nearest\" below 3, some points may never be reached");
    }
    order->id = binder->files ? binder->orders.count : NO_ORDER_ID;
    ARRAY_PUSH(&binder->orders, order);
    *(const OrderDef **)field = order;
    return true;
}

#define POINTS .range = {0, LIMIT_ACTORS}, .referent = REFERS_TO_POINT

#define OVERRIDE(field) offsetof(OverrideDef, field)
const Key OVERRIDE_KEYS[] = {
    {"order", read_order, .offset = OVERRIDE(order), .form = FORM_ORDER},
    {"points", read_names, OVERRIDE(points), POINTS, GIVEN(OverrideDef, has_points)},
    {"max_speed", read_float, OVERRIDE(max_speed), SPEED, GIVEN(OverrideDef, has_max_speed)},
    {0},
};

static bool read_capacity(Binder *binder, const Key *key, const Node *node, void *field)
{
    bool fine = read_int(binder, key, node, field);
    if (fine && *(int32_t *)field == 0) {
        problems_warn(binder->problems, node->place,
                      "with \"max_actors\" 0 the point can never be reached; -1 means no limit");
    }
    return fine;
}

#define POINT(field) offsetof(ControlPointDef, field)
const Key CONTROL_POINT_KEYS[] = {
    {"max_actors", read_capacity, POINT(max_actors), "-1", .range = {-1, LIMIT_ACTORS},
     .form = FORM_WHOLE},
    {"priority", read_int, POINT(priority), "0", .range = {-1000000, 1000000}},
    {"reach", read_float, POINT(reach), "50", DISTANCE},
    {"actions", read_actions, POINT(actions), .fallback = "go_next"},
    {"override", read_table, POINT(override), .table = OVERRIDE_KEYS},
    {0},
};

const Key ROUTE_KEYS[] = {
    {"points", read_names, offsetof(RouteDef, points), POINTS},
    {"order", read_order, offsetof(RouteDef, order), .fallback = "sequential", .form = FORM_ORDER},
    {"begin", read_actions, offsetof(RouteDef, begin), .fallback = "go_next"},
    {0},
};
