// What the files of this folder share.

#pragma once

#include "lobby/lobby.h"
#include "lobby/previews.h"

typedef ARRAY(HostedRoom *) HostedRooms;

struct Lobby {
    FileAllowance file_allowance;
    LobbyOptions options;
    Gateway *gateway;
    Workers *workers;
    const Log *log;
    Scheduler *scheduler; // null on a server with one room
    Previews *previews;   // likewise
    JobPool *writers;     // of checkpoints and recordings, for all rooms but the main one

    HostedRooms rooms; // the main one first
    IntMap by_code;    // indices into those
    HostedRooms awake;
    bool is_ending; // the main room is over
    bool has_new_bans;

    TickClock beat;
    uint64_t swept_ns;    // when it last looked for rooms to close
    Tasks collected;      // by the last lobby_collect()
    HostedRooms returned; // those of them that have yet to catch up
    LobbyTotals totals;
    uint64_t longest_ns; // of the ticks since the last beat
};
