// The link is a socket rather than pipes, so that a peer that has died gives an error and no
// signal.

#include "bench/colyseus_peer.h"

#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

bool colyseus_is_installed(void)
{
    return access(COLYSEUS_FOLDER "/node_modules/@colyseus/schema", F_OK) == 0;
}

ColyseusPeer colyseus_start(const ColyseusWork *work)
{
    ColyseusPeer peer = {.trace_size =
                             sizeof(Vec2) * work->turn_ticks * (work->actors + work->viewpoints)};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return peer;
    }
    char script[] = COLYSEUS_FOLDER "/peer.js", actors[16], viewpoints[16], cull[16], ticks[16];
    snprintf(actors, sizeof actors, "%u", work->actors);
    snprintf(viewpoints, sizeof viewpoints, "%u", work->viewpoints);
    snprintf(cull, sizeof cull, "%g", work->cull_distance_cm);
    snprintf(ticks, sizeof ticks, "%u", work->turn_ticks);
    const char *command[] = {"node", script,     work->reckons ? "reckoning" : "plain",
                             actors, viewpoints, cull,
                             ticks,  NULL};

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (posix_spawnp(&peer.process, "node", &actions, NULL, (char **)command, environ) == 0) {
        peer.link = fdopen(ends[0], "r");
    }
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (!peer.link) {
        close(ends[0]);
    }
    return peer;
}

bool colyseus_take_turn(ColyseusPeer *peer, const Vec2 *trace, ReplicationCost *cost)
{
    char line[160];
    if (!peer->link ||
        send(fileno(peer->link), trace, peer->trace_size, MSG_NOSIGNAL) !=
            (ssize_t)peer->trace_size ||
        !fgets(line, sizeof line, peer->link)) {
        return false;
    }
    char *rest = line;
    cost->seconds = strtod(rest, &rest);
    cost->bytes = strtod(rest, &rest);
    cost->visible = strtod(rest, &rest);
    cost->error_cm = strtod(rest, &rest);
    return *rest == '\n';
}

void colyseus_stop(ColyseusPeer *peer)
{
    if (peer->link) {
        fclose(peer->link);
        waitpid(peer->process, NULL, 0);
    }
}
