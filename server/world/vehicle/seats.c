// The `drive` and `alight` actions, and every other way in which a herder comes to leave the wheel.
//
// A seat lasts only while its herder rides at the centre of its vehicle. Whatever moves, attaches
// or detaches the herder therefore ends it, and needs to know nothing of driving.

#include "world/actor/details.h"
#include "world/actor/events.h"
#include "world/actor/lookup.h"
#include "world/attachment/attachments.h"
#include "world/flock/bodies.h"
#include "world/game/players.h"
#include "world/ground/world_ground.h"
#include "world/vehicle/wheel.h"

// From the vehicle's side to one who has got out.
static const float DOOR_GAP_CM = 20;
// Where they try, in shares of the body: the doors, the ends, and then the corners.
static const Vec2 EXITS[] = {{0, -1}, {0, 1}, {-1, 0}, {1, 0}, {-1, -1}, {-1, 1}, {1, -1}, {1, 1}};

// NO_SLOT if it drives none.
static Slot vehicle_driven_by(const World *world, Slot herder)
{
    const Vehicles *vehicles = vehicles_of(world);
    for (uint32_t i = 0; i < vehicles->seats.count; i++) {
        if (vehicles->seats.items[i].herder == herder) {
            return vehicles->seats.items[i].slot;
        }
    }
    return NO_SLOT;
}

static PlayerId player_of(const World *world, Slot herder)
{
    uint32_t count;
    const Player *players = players_list(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (players[i].herder == actor_id(world, herder)) {
            return players[i].id;
        }
    }
    return NO_PLAYER;
}

// Whoever drives it now starts from where it is.
static void hand_over(World *world, Slot vehicle, ActorId herder)
{
    if (actor_is_live(world, vehicle)) {
        course_restart(world, TABLE_GET(&vehicles_of(world)->rows, vehicle));
        alleys_give_up(tactics_of(world, vehicle));
        property_show(world, vehicle, "vehicle.driver", value_number((double)herder));
    }
}

static void vacate(World *world, Slot vehicle)
{
    TABLE_REMOVE(&vehicles_of(world)->seats, vehicle);
    hand_over(world, vehicle, NO_ACTOR);
}

static bool find_vehicle(World *world, Destination named, Slot *vehicle, Error *error)
{
    *vehicle = named.name ? lookup_one(world, named.name) : actor_resolve(world, named.actor);
    if (*vehicle != NO_SLOT && actor_has(world, *vehicle, COMPONENT_VEHICLE)) {
        return actor_is_live(world, *vehicle) || error_set(error, "that vehicle is not in play");
    }
    return named.name ? error_set(error, "there is no vehicle \"%s\" to drive", named.name)
                      : error_set(error, "that actor is no vehicle, or has gone");
}

// A taken seat and a lack of room come up in ordinary play. They are reported, but are no fault of
// the script that asked, which goes on.
bool seats_drive(World *world, const Action *action, Slot slot, const ActionContext *context,
                 Error *error)
{
    (void)context;
    Slot vehicle;
    if (!find_vehicle(world, action->to, &vehicle, error)) {
        return false;
    }
    const PlayerId player = actor_at(world, slot)->doom ? NO_PLAYER : player_of(world, slot);
    const Seat *taken = seat_of(world, vehicle);
    if (player == NO_PLAYER || (taken && taken->herder == slot)) {
        return true;
    }
    if (taken && !actor_at(world, taken->herder)->doom) {
        event_refuse(world, slot, action->place, "another herder is driving that vehicle");
        return true;
    }
    const AttachDef at_centre = {.has_offset = true, .has_heading = true};
    if (!attachment_attach(world, slot, vehicle, &at_centre, error)) {
        return false;
    }
    *TABLE_ENSURE(&vehicles_of(world)->seats, vehicle) = (Seat){vehicle, slot, player};
    hand_over(world, vehicle, actor_id(world, slot));
    return true;
}

static bool is_on_a_vehicle(World *world, Vec2 spot, float radius)
{
    SlotList *found = &vehicles_of(world)->found;
    found->count = 0;
    bodies_in_circle(world, spot, CHASSIS_REACH_CM + radius, found);
    for (uint32_t i = 0; i < found->count; i++) {
        if (actor_has(world, found->items[i], COMPONENT_VEHICLE) &&
            chassis_touches_ball(actor_pose(world, found->items[i]), spot, radius)) {
            return true;
        }
    }
    return false;
}

// A free spot that the herder could walk straight to from its seat.
static bool find_exit(World *world, Slot herder, Slot vehicle, Vec2 *spot)
{
    const Ground *ground = world_ground(world);
    const Pose pose = actor_pose(world, vehicle);
    const float radius = actor_at(world, herder)->radius, out_cm = radius + DOOR_GAP_CM;
    for (size_t i = 0; i < COUNT_OF(EXITS); i++) {
        Vec2 local = {EXITS[i].x * (CHASSIS_HALF_LENGTH_CM + out_cm),
                      EXITS[i].y * (CHASSIS_HALF_WIDTH_CM + out_cm)};
        *spot = vec2_add(pose.position, vec2_rotate(local, pose.facing));
        Ball walk = {step_between(pose.position, *spot), radius, vehicle};
        if (ground_is_free(ground, *spot, radius, herder) &&
            vec2_equal(ground_slide(ground, walk, &vehicles_of(world)->edges).velocity,
                       walk.motion.velocity) &&
            !is_on_a_vehicle(world, *spot, radius)) {
            return true;
        }
    }
    return false;
}

bool seats_alight(World *world, const Action *action, Slot slot, const ActionContext *context,
                  Error *error)
{
    (void)context, (void)error;
    Slot vehicle = vehicle_driven_by(world, slot);
    Vec2 spot;
    if (vehicle == NO_SLOT) {
        return true;
    }
    if (find_exit(world, slot, vehicle, &spot)) {
        actor_teleport(world, slot, spot, world->headings.items[vehicle]);
        assert(!seat_of(world, vehicle) && attachment_parent(world, slot) == NO_SLOT);
    } else {
        event_refuse(world, slot, action->place, "there is no room to get out of the vehicle");
    }
    return true;
}

void seats_note_change(World *world, Slot slot, uint32_t changes)
{
    bool may_drive = changes & CHANGE_ATTACHMENT && actor_has(world, slot, COMPONENT_HERDER);
    Slot vehicle = may_drive ? vehicle_driven_by(world, slot) : NO_SLOT;
    if (vehicle == NO_SLOT) {
        return;
    }
    vacate(world, vehicle);
    // One that was moved would ride on at its new offset. One that was given an offset is meant to.
    if (attachment_parent(world, slot) == vehicle && !(changes & CHANGE_TELEPORTED)) {
        attachment_detach(world, slot);
    }
}

void seats_forget(World *world, Slot slot)
{
    Slot vehicle =
        actor_has(world, slot, COMPONENT_HERDER) ? vehicle_driven_by(world, slot) : NO_SLOT;
    if (vehicle != NO_SLOT) {
        vacate(world, vehicle);
    }
}

// Only what answers to a player's steering is theirs to predict.
void seats_publish(World *world, View *view)
{
    const Vehicles *vehicles = vehicles_of(world);
    for (uint32_t i = 0; i < vehicles->seats.count; i++) {
        const Seat *seat = &vehicles->seats.items[i];
        const ViewPlayer *player = view_find_player(view, seat->player);
        if (player && actor_is_active(world, seat->herder, COMPONENT_HERDER) &&
            actor_is_active(world, seat->slot, COMPONENT_VEHICLE) &&
            !actor_is_carried(world, seat->slot)) {
            float speed = TABLE_GET(&vehicles->rows, seat->slot)->speed;
            view->players.items[player - view->players.items].wheel =
                (ViewWheel){actor_id(world, seat->slot),
                            tactics_of(world, seat->slot)->is_reversing ? -speed : speed,
                            actor_at(world, seat->slot)->max_speed};
        }
    }
}

bool seats_are_sound(const World *world)
{
    const Vehicles *vehicles = vehicles_of(world);
    for (uint32_t i = 0; i < vehicles->seats.count; i++) {
        const Seat *seat = &vehicles->seats.items[i];
        if (!actor_has(world, seat->herder, COMPONENT_HERDER) ||
            attachment_parent(world, seat->herder) != seat->slot) {
            return false;
        }
    }
    return true;
}

const StateRule SEAT_RULES[] = {
    {RULE_SLOT(Seat, herder)},
    {0},
};
