// Plays until it is cut off, and comes back when its input says so. It reports both.

#include <drover.h>
#include <stdio.h>

// A connection that an old goodbye has ended gets no further than its first frames.
enum {
    SETTLED_TICKS = 60
};

static void play(DroverClient *client)
{
    DroverWorld world;
    double joined_tick = 0;
    bool has_settled = false;
    while (drover_update(client, 0.05) != DROVER_ENDED) {
        if (!drover_get_world(client, &world, sizeof world) || !world.herder) {
            continue;
        }
        if (joined_tick == 0) {
            joined_tick = (double)world.tick;
            printf("herder %llu\n", (unsigned long long)world.herder);
        } else if (!has_settled && (double)world.tick > joined_tick + SETTLED_TICKS) {
            has_settled = true;
            puts("settled");
        }
    }
    printf("ended %s\n", drover_end_reason(client));
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    DroverClient *client = drover_connect(argc > 1 ? argv[1] : NULL, NULL, 0);
    for (play(client); getchar() != EOF; play(client)) {
        drover_reconnect(client);
    }
    drover_close(client);
    return 0;
}
