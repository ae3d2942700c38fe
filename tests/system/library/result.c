// Presses the button "next" four times, and prints the result that each press brings.

#include <drover.h>
#include <stdio.h>
#include <string.h>

static bool has_other_result(const DroverClient *client, const char *last, DroverWorld *world)
{
    return drover_get_world(client, world, sizeof *world) && world->phase == DROVER_ROUND_OVER &&
           strcmp(world->result, last) != 0;
}

int main(int argc, char **argv)
{
    DroverClient *client = drover_connect(argv[argc - 1], NULL, 0);
    char last[300] = "";
    for (int i = 0; i < 4; i++) {
        while (!drover_press(client, "next") && drover_update(client, 0.05) != DROVER_ENDED) {
        }
        DroverWorld world;
        while (!has_other_result(client, last, &world)) {
            if (drover_update(client, 0.05) == DROVER_ENDED) {
                return 1;
            }
        }
        snprintf(last, sizeof last, "%s", world.result);
        if (world.outcome == DROVER_TEAM_WON) {
            printf("%s: team %u won\n", last, world.winner);
        } else {
            printf("%s: %s\n", last,
                   world.outcome == DROVER_WON    ? "won"
                   : world.outcome == DROVER_LOST ? "lost"
                                                  : "unsaid");
        }
    }
    drover_close(client);
    return 0;
}
