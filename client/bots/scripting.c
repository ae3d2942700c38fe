#include "bots/scripting.h"

#include "base/units.h"
#include "bots/replica_port.h"

static const double QUERY_INTERVAL_S = 0.1;
static const double LABELS_PATIENCE_S = 5;

static ReplicaPort port_for(const ScriptTurn *turn)
{
    return (ReplicaPort){turn->session, turn->has_audit ? &turn->room->labels : NULL};
}

// False while the script should wait for them before it starts.
static bool keep_labels(Scripting *scripting, const ScriptTurn *turn)
{
    if (turn->now_s < scripting->queries_s) {
        return scripting->bot != NULL;
    }
    if (scripting->waits_until_s == 0) {
        scripting->waits_until_s = turn->now_s + LABELS_PATIENCE_S;
    }
    scripting->queries_s = turn->now_s + QUERY_INTERVAL_S;
    return labels_query(&turn->room->labels, turn->session, turn->now_s) || scripting->bot ||
           turn->now_s >= scripting->waits_until_s;
}

void scripting_play(Scripting *scripting, const ScriptTurn *turn, uint32_t number, Random *random)
{
    if (turn->now_s < scripting->plays_s - TICK_SECONDS / 2 || !session_herder(turn->session) ||
        (turn->has_audit && !keep_labels(scripting, turn))) {
        return;
    }
    scripting->plays_s = fmax(scripting->plays_s, turn->now_s - TICK_SECONDS / 2) + TICK_SECONDS;
    if (!scripting->bot) {
        scripting->bot = scripted_bot_create(turn->runtime, number, random_next(random));
    }
    ReplicaPort port = port_for(turn);
    BotView view = replica_port_view(&port, turn->now_s);
    session_steer(turn->session, scripted_bot_play(scripting->bot, &view, &turn->room->ground));
}

void scripting_finish(Scripting *scripting, const ScriptTurn *turn)
{
    ReplicaPort port = port_for(turn);
    BotView view = turn->session ? replica_port_view(&port, turn->now_s) : (BotView){0};
    scripted_bot_destroy(scripting->bot, turn->session ? &view : NULL, &turn->room->ground);
    *scripting = (Scripting){0};
}

void room_knowledge_free(RoomKnowledge *room)
{
    known_ground_free(&room->ground);
    labels_free(&room->labels);
}
