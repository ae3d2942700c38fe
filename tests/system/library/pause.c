// Prints each change of whether the game is paused, and ends when a pause does.

#include <drover.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    DroverClient *client = drover_connect(argv[argc - 1], NULL, 0);
    DroverWorld world;
    int changes = 0;
    while (changes < 2 && !drover_end_reason(client)) {
        drover_update(client, 0.05);
        if (drover_get_world(client, &world, sizeof world) && world.paused != changes % 2) {
            puts(++changes == 1 ? "paused" : "resumed");
            fflush(stdout);
        }
    }
    drover_close(client);
    return 0;
}
