// Joins a server, runs at the nearest sheep, and barks when it gets there.
//
//     cc dog.c $(pkg-config --cflags --libs drover) -lm -o dog && ./dog 127.0.0.1:7777

#include <drover.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static void on_spawn(DroverClient *client, DroverId id, void *user)
{
    DroverValue name;
    if (drover_get_property(client, id, "herder.name", &name)) {
        fprintf(user, "%s is here\n", name.text);
    }
}

int main(int argc, char **argv)
{
    DroverOptions options = {.name = "Fly", .on_spawn = on_spawn, .user = stdout};
    DroverClient *client = drover_connect(argc > 1 ? argv[1] : NULL, &options, sizeof options);

    while (drover_update(client, 0.1) != DROVER_ENDED) {
        DroverWorld world;
        DroverActor me, other;
        if (!drover_get_world(client, &world, sizeof world) ||
            !drover_get_actor(client, world.herder, &me, sizeof me)) {
            continue;
        }
        float nearest = INFINITY;
        for (size_t i = 0; i < world.actor_count; i++) {
            drover_get_actor(client, drover_actor_at(client, i), &other, sizeof other);
            float dx = other.pose.x - me.pose.x, dy = other.pose.y - me.pose.y;
            if (strcmp(other.kind, "sheep") == 0 && hypotf(dx, dy) < nearest) {
                nearest = hypotf(dx, dy);
                drover_steer(client, dx, dy);
            }
        }
        if (nearest < 500 && drover_call(client, me.id, "bark", NULL, 0, true)) {
            printf("barked at a sheep, among %zu actors\n", world.actor_count);
            drover_close(client);
            return 0;
        }
    }
    fprintf(stderr, "%s\n", drover_end_message(client));
    drover_close(client);
    return 1;
}
