#include "commands/builtin_orders.h"

#include <assert.h>

#include "commands/commands.h"
#include "world/catalogue.h"

void builtin_orders_write(OrdersWriter *write, FILE *file)
{
    Problems problems = {0};
    Scene *scene = scene_load(DEFAULT_SCENE, &problems);
    assert(scene);
    Arena arena = {0};
    write(orders_list(scene, &arena), file);
    arena_free(&arena);
    scene_free(scene);
    problems_free(&problems);
}
