// Players at the wheel. The herder rides at the vehicle's centre like any other rider, which is all
// that the rest of the world, and a client that does not predict, need to know.

#pragma once

#include "world/vehicle/driver.h"

// seats.c: who drives what.

static inline const Seat *seat_of(const World *world, Slot vehicle)
{
    return TABLE_FIND(&vehicles_of(world)->seats, vehicle);
}

VerbHandler seats_drive, seats_alight;
// These are the system's hooks, or parts of them.
void seats_note_change(World *world, Slot slot, uint32_t changes);
void seats_forget(World *world, Slot slot);
void seats_publish(World *world, View *view);
bool seats_are_sound(const World *world);
extern const StateRule SEAT_RULES[];

// wheel.c: what takes the place of the driver's own steps, for a vehicle that has a seat.

void wheel_plan(const World *world, Driver *driver);
// Sets its claim and its controls.
void wheel_decide(const World *world, Driver *driver);
void wheel_move(World *world, Driver *driver);
