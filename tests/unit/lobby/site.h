// A lobby with its gateway, and guests whose links have no socket. A beat comes when a test says.

#pragma once

#include <semaphore.h>

#include "lobby/lobby.h"
#include "session/session.h"

typedef ARRAY(Bytes) Messages;

typedef struct Guest {
    GatewayClient *client; // null once its link is closed
    Session *session;
    Messages said, heard;
} Guest;

typedef struct Site {
    Log log;
    Offers *offers;
    Workers *workers;
    Gateway *gateway;
    Lobby *lobby;
    sem_t woken;
    ARRAY(Guest *) guests;
    double now_s; // the guests'
} Site;

// It offers meadow and derby. The state folder may be null.
Site *site_open(uint32_t max_rooms, const char *state_path);
void site_close(Site *site);

// From this IPv4 address, in the host's order.
Guest *site_invite(Site *site, uint32_t address, SessionOptions options);
void site_hang_up(Site *site, Guest *guest, bool says_goodbye);

// Starts the ticks. Until the jobs are collected, their rooms stay lent.
void site_begin_beat(Site *site);
// Lets each guest hear, and speak.
void site_attend(Site *site);
// Waits for every job.
void site_settle(Site *site);
// Those three, so many times.
void site_play(Site *site, int beats);
