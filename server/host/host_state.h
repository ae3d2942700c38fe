// What the parts of the host share. It belongs to the loop's thread.

#pragma once

#include <uv.h>

#include "gateway/web/http.h"
#include "host/host.h"
#include "host/watch.h"
#include "ops/agones/agones.h"
#include "os/interrupt.h"
#include "room/control.h"
#include "room/save_schedule.h"
#include "room/stepper.h"
#include "room/tick_clock.h"
#include "storage/state_folder.h"

// The sums as they stood at the last status line.
typedef struct StatusMark {
    uint64_t at_ns;
    uint64_t ticks, late_ticks, total_ns, bytes_sent;
    StageTimes stages;
} StatusMark;

typedef struct Host {
    const HostOptions *options;
    const Log *log;
    Interrupt *interrupt;
    Workers *workers;
    Run *run;
    Players *players;
    Gateway *gateway;
    ARRAY(Listener *) listeners;
    Address bound;
    uint16_t port, web_port;
    Watch *watch;       // null without --watch
    StateFolder *state; // null without --state
    SaveSchedule saves;
    SceneStamp scene_stamp; // with --state, of the scene in use
    Agones *agones;         // null without --agones
    bool is_dismissed;      // by a signal, or for Agones

    Control control;
    const char *admin_token;
    char random_token[33];
    Address admin_bound;
    Http *admin;

    uv_loop_t loop;
    uv_timer_t timer;
    uv_idle_t idle;
    TickClock clock;
    uint64_t tick_began_ns;
    uint64_t leave_by_ns; // once it is stopping

    Stepper *stepper;   // null with one thread
    bool overlaps;      // the world steps one tick ahead
    bool is_stepping;   // on the stepper's thread, now
    uint64_t worked_ns; // in all stages so far
    double load;        // a running mean of the share of a tick that they take

    TickTimes tick_times;
    StatusMark status_mark;
    bool is_slow; // as last announced
} Host;
