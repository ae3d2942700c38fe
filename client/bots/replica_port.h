// Shows a session to a bot's script, and sends what the script does.

#pragma once

#include "bot_script/bot_port.h"
#include "bots/labels.h"

typedef struct ReplicaPort {
    Session *session;
    const Labels *labels; // null without an audit
} ReplicaPort;

// It points to the port.
BotView replica_port_view(ReplicaPort *port, double now_s);
