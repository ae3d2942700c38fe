#include "scene/node.h"

#include <string.h>

const Node *node_get(const Node *map, const char *key)
{
    for (uint32_t i = 0; map && map->type == NODE_MAP && i < map->count; i++) {
        if (strcmp(map->keys[i]->text, key) == 0) {
            return map->items[i];
        }
    }
    return NULL;
}
