#include "view/hurdles.h"

#include "geometry/trig.h"
#include "view/art/palette.h"

// A little short of the server's 1,500, since the server has the herder a moment behind.
static const float REACH_CM = 1400;
static const float HALF_LENGTH_CM = 200;
static const float AHEAD_CM = 400;
static const double DRAG_INTERVAL_S = 0.1;

static const Pose *herder_pose(const Reach *reach)
{
    return &sight_find(reach->sight, reach->sight->herder)->pose;
}

static Vec2 within_reach(const Reach *reach, Vec2 position)
{
    Vec2 herder = herder_pose(reach)->position;
    return vec2_add(herder, vec2_limit(vec2_subtract(position, herder), REACH_CM));
}

static const Figure *nearest_hurdle(const Sight *sight, Vec2 to, float within_cm)
{
    const Figure *nearest = NULL;
    for (uint32_t i = 0; i < sight->figures.count; i++) {
        const Figure *figure = &sight->figures.items[i];
        if (!figure->owned || !figure->placed) {
            continue;
        }
        Vec2 offset = vec2_unrotate(vec2_subtract(to, figure->pose.position), figure->pose.facing);
        offset.x = float_max(fabsf(offset.x) - figure->extent, 0);
        if (vec2_length(offset) <= within_cm) {
            nearest = figure;
            within_cm = vec2_length(offset);
        }
    }
    return nearest;
}

static const Figure *hovered(const Reach *reach)
{
    return nearest_hurdle(reach->sight, reach->pointer, reach->slack_cm);
}

static void call_with_place(const Reach *reach, Call call, Vec2 position, float heading)
{
    const Value arguments[] = {value_number(position.x), value_number(position.y),
                               value_number(trig_wrap_degrees(heading))};
    call.arguments = arguments;
    call.argument_count = 3;
    session_call(reach->session, &call);
}

static void send_place(const Reach *reach, Vec2 position, float heading)
{
    Call call = {.actor = reach->sight->herder, .name = "place", .reliable = true};
    call_with_place(reach, call, position, heading);
}

static void send_drag(Hand *hand, const Reach *reach, bool reliable)
{
    Call call = {.actor = hand->hurdle, .name = "drag", .reliable = reliable};
    call_with_place(reach, call, hand->position, hand->heading);
    hand->sent_s = reach->now_s;
}

static bool send_remove(const Reach *reach, const Figure *hurdle)
{
    if (hurdle) {
        session_call(reach->session,
                     &(Call){.actor = hurdle->id, .name = "remove", .reliable = true});
    }
    return hurdle != NULL;
}

static void follow_pointer(Hand *hand, const Reach *reach)
{
    hand->position = within_reach(reach, vec2_add(reach->pointer, hand->offset));
    if (hand->grip == GRIP_PLACING) {
        Vec2 away = vec2_subtract(hand->position, herder_pose(reach)->position);
        hand->heading = trig_heading(away) + 90 + hand->turn;
    }
}

bool hand_grab(Hand *hand, const Reach *reach)
{
    const Figure *hurdle = hovered(reach);
    if (hurdle) {
        *hand = (Hand){
            .grip = GRIP_DRAGGING,
            .hurdle = hurdle->id,
            .offset = vec2_subtract(hurdle->pose.position, reach->pointer),
            .position = hurdle->pose.position,
            .heading = hurdle->heading,
            .sent_s = reach->now_s,
        };
    }
    return hurdle != NULL;
}

bool hand_turn(Hand *hand, const Reach *reach, float degrees)
{
    if (hand->grip != GRIP_NONE) {
        hand->turn += degrees;
        hand->heading += degrees;
        return true;
    }
    const Figure *hurdle = hovered(reach);
    if (!hurdle) {
        return false;
    }
    // Turns in quick succession add up, though the replica has yet to show the first.
    if (hand->hurdle != hurdle->id || reach->now_s - hand->sent_s > 1) {
        *hand = (Hand){
            .hurdle = hurdle->id, .position = hurdle->pose.position, .heading = hurdle->heading};
    }
    hand->heading += degrees;
    send_drag(hand, reach, true);
    return true;
}

bool hand_remove(const Reach *reach)
{
    return send_remove(reach, hovered(reach));
}

void hand_start_placing(Hand *hand, const Reach *reach)
{
    hand_release(hand, reach, GRIP_DRAGGING);
    *hand = (Hand){.grip = GRIP_PLACING};
    follow_pointer(hand, reach);
}

void hand_release(Hand *hand, const Reach *reach, Grip grip)
{
    if (hand->grip != grip) {
        return;
    }
    follow_pointer(hand, reach);
    if (grip == GRIP_PLACING) {
        send_place(reach, hand->position, hand->heading);
    } else {
        send_drag(hand, reach, true);
    }
    hand->grip = GRIP_NONE;
}

void hand_update(Hand *hand, const Reach *reach)
{
    if (hand->grip == GRIP_DRAGGING && !sight_find(reach->sight, hand->hurdle)) {
        *hand = (Hand){0};
    }
    if (hand->grip != GRIP_NONE) {
        follow_pointer(hand, reach);
    }
    if (hand->grip == GRIP_DRAGGING && reach->now_s - hand->sent_s >= DRAG_INTERVAL_S) {
        send_drag(hand, reach, false);
    }
}

void hand_place_ahead(const Reach *reach)
{
    const Pose *herder = herder_pose(reach);
    send_place(reach, vec2_add_scaled(herder->position, herder->facing, AHEAD_CM),
               trig_heading(herder->facing) + 90);
}

void hand_remove_nearest(const Reach *reach)
{
    send_remove(reach, nearest_hurdle(reach->sight, herder_pose(reach)->position, INFINITY));
}

static void draw_ghost(Brush world, Vec2 position, float heading, float half_length, Colour colour)
{
    Brush brush = brush_within(world, position, trig_direction(heading), 1);
    brush_line(brush, (Vec2){-half_length, 0}, (Vec2){half_length, 0}, 90, colour);
}

void hand_draw(const Hand *hand, const Reach *reach, const Easel *easel)
{
    if (hand->grip != GRIP_NONE) {
        brush_ring(easel->world, herder_pose(reach)->position, REACH_CM, 2 / easel->world.scale,
                   0x90FFFFFF);
        draw_ghost(easel->world, hand->position, hand->heading, HALF_LENGTH_CM, 0xA0FFFFFF);
        return;
    }
    const Figure *hurdle = hovered(reach);
    if (hurdle) {
        draw_ghost(easel->world, hurdle->pose.position, hurdle->heading, hurdle->extent,
                   0x50FFFFFF);
    }
}
