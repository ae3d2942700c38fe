#include "unit/net/mischief.h"

#include <stdio.h>

#include "base/memory.h"

enum {
    CAST = 80,
    DEEDS_EACH_TICK = 4,
};

static bool one_in(Mischief *mischief, uint32_t count)
{
    return random_below(&mischief->random, count) == 0;
}

static Vec2 any_vector(Mischief *mischief, float longest)
{
    float x = random_between(&mischief->random, -longest, longest);
    return (Vec2){x, random_between(&mischief->random, -longest, longest)};
}

Vec2 mischief_somewhere(Mischief *mischief)
{
    Vec2 half = vec2_scale(mischief->stage->view.size, 0.5f);
    return vec2_add(half, any_vector(mischief, half.x));
}

// NO_ACTOR if the slot that it hits on is empty.
static ActorId anyone(Mischief *mischief)
{
    const View *view = &mischief->stage->view;
    return view_id(view, random_below(&mischief->random, view->actors.count));
}

static bool is_herder(const Mischief *mischief, ActorId id)
{
    return mischief->stage->view.actors.items[id_slot(id)].components &
           COMPONENT_BIT(COMPONENT_HERDER);
}

static bool is_attached(const Mischief *mischief, ActorId id)
{
    return view_detail(&mischief->stage->view, id_slot(id))->parent != NO_ACTOR;
}

static void redirect(Mischief *mischief, ActorId id)
{
    if (is_herder(mischief, id) || is_attached(mischief, id)) {
        return;
    }
    float speed = one_in(mischief, 4) ? 0 : one_in(mischief, 20) ? 6000 : 900;
    stage_motion(mischief->stage, id)->velocity = any_vector(mischief, speed);
    mischief->stage->actors.items[id_slot(id)].turn_per_s =
        one_in(mischief, 2) ? 0 : random_between(&mischief->random, -90, 90);
}

static void count_up(Mischief *mischief, ActorId id)
{
    Value next = value_number(++mischief->serial);
    stage_set(mischief->stage, id, "count", next);
    stage_set(mischief->stage, id, "copy", next);
    stage_mark(mischief->stage, id, one_in(mischief, 8) ? CHANGE_FORCED : 0);
    stage_mark(mischief->stage, id, one_in(mischief, 8) ? CHANGE_BY_ACTION : 0);
}

static void flip(Mischief *mischief, ActorId id)
{
    stage_set(mischief->stage, id, "flag", value_boolean(one_in(mischief, 2)));
}

static void whisper(Mischief *mischief, ActorId id)
{
    stage_set(mischief->stage, id, "secret", value_number(++mischief->serial));
}

// Sometimes more than any frame can hold.
static void write_texts(Mischief *mischief, ActorId id)
{
    for (int i = one_in(mischief, 4) ? 6 : 1; i > 0; i--) {
        char name[16];
        char text[LIMIT_TEXT_BYTES + 1];
        snprintf(name, sizeof name, "text%d", i);
        snprintf(text, sizeof text, "%*.0f", (int)random_below(&mischief->random, sizeof text),
                 ++mischief->serial);
        stage_set(mischief->stage, id, name, value_text(text));
    }
}

static void reshape(Mischief *mischief, ActorId id)
{
    if (!is_herder(mischief, id)) {
        uint32_t corners = one_in(mischief, 5) ? 200 : 3 + random_below(&mischief->random, 6);
        stage_set_outline(mischief->stage, id, corners, random_between(&mischief->random, 50, 900));
    }
}

static void recolour(Mischief *mischief, ActorId id)
{
    char kind[16];
    snprintf(kind, sizeof kind, "kind%u", random_below(&mischief->random, 12));
    Symbol symbol = stage_symbol(mischief->stage, kind);
    ViewActor *actor = stage_edit(mischief->stage, id);
    actor->kind = symbol;
    actor->colour = 0xFF000000 | random_below(&mischief->random, 8);
}

static void change_rules(Mischief *mischief, ActorId id)
{
    static const float CULL_DISTANCES[] = {300, 1500, 3000, 3000, 5000, 5000, 20000};
    ViewActor *actor = stage_edit(mischief->stage, id);
    actor->cull_distance =
        CULL_DISTANCES[random_below(&mischief->random, COUNT_OF(CULL_DISTANCES))];
    actor->hidden = one_in(mischief, 8);
    actor->always_relevant = one_in(mischief, 10);
    actor->owner_only = one_in(mischief, 10);
    actor->dormant = one_in(mischief, 8);
    actor->update_rate = random_between(&mischief->random, 2, 40);
    actor->priority = random_between(&mischief->random, 0.2f, 5);
}

static void give_away(Mischief *mischief, ActorId id)
{
    if (!is_herder(mischief, id)) {
        stage_set_owner(mischief->stage, id, random_below(&mischief->random, 5));
    }
}

static void attach(Mischief *mischief, ActorId id)
{
    ActorId parent = one_in(mischief, 2) ? NO_ACTOR : anyone(mischief);
    Vec2 offset = any_vector(mischief, 400);
    if (!is_herder(mischief, id)) {
        stage_attach(mischief->stage, id, parent, offset,
                     random_between(&mischief->random, -180, 180));
    }
}

// The child becomes the parent, which a client that misses half of it would take for a ring.
static void turn_the_tables(Mischief *mischief, ActorId id)
{
    ActorId parent = view_detail(&mischief->stage->view, id_slot(id))->parent;
    if (parent != NO_ACTOR && !is_herder(mischief, parent)) {
        stage_attach(mischief->stage, id, NO_ACTOR, (Vec2){0, 0}, 0);
        stage_attach(mischief->stage, parent, id, any_vector(mischief, 400), 0);
    }
}

static void teleport(Mischief *mischief, ActorId id)
{
    if (!is_attached(mischief, id) && (!is_herder(mischief, id) || one_in(mischief, 2))) {
        stage_teleport(mischief->stage, id, mischief_somewhere(mischief));
    }
}

static void call(Mischief *mischief, ActorId id)
{
    id = one_in(mischief, 10) ? NO_ACTOR : id;
    bool reliable = !one_in(mischief, 3);
    stage_call(mischief->stage, id, value_number(++mischief->serial), reliable,
               one_in(mischief, 4));
}

static void score(Mischief *mischief, ActorId id)
{
    (void)id;
    mischief->stage->view.standing.teams[0].score++;
}

static void spawn(Mischief *mischief)
{
    ActorId id = stage_spawn(mischief->stage, mischief_somewhere(mischief));
    void (*const first_deeds[])(Mischief *, ActorId) = {
        count_up, whisper, write_texts, reshape, recolour, change_rules, give_away, attach, call};
    redirect(mischief, id);
    for (size_t i = 0; i < COUNT_OF(first_deeds); i++) {
        if (one_in(mischief, 4)) {
            first_deeds[i](mischief, id);
        }
    }
}

// The newcomer usually takes the slot in the same tick.
static void replace(Mischief *mischief, ActorId id)
{
    if (is_herder(mischief, id)) {
        return;
    }
    stage_despawn(mischief->stage, id, random_below(&mischief->random, END_REASON_COUNT));
    while (mischief->stage->view.actor_count < CAST && !one_in(mischief, 3)) {
        spawn(mischief);
    }
}

Mischief mischief_begin(Stage *stage, uint64_t seed)
{
    Mischief mischief = {.stage = stage, .random = random_stream(seed, 2)};
    for (int i = 0; i < CAST; i++) {
        spawn(&mischief);
    }
    stage_step(stage, NULL, 0);
    return mischief;
}

void mischief_make(Mischief *mischief)
{
    static void (*const DEEDS[])(Mischief *, ActorId) = {
        redirect, redirect, count_up,        count_up, count_up, flip,         flip,
        whisper,  reshape,  write_texts,     recolour, attach,   change_rules, give_away,
        teleport, replace,  turn_the_tables, call,     call,     call,         score,
    };
    // A few actors get much of it, so that changes to one actor overlap in flight.
    const View *view = &mischief->stage->view;
    for (int i = 0; i < DEEDS_EACH_TICK; i++) {
        ActorId id = one_in(mischief, 2) ? view_id(view, random_below(&mischief->random, 4))
                                         : anyone(mischief);
        if (id != NO_ACTOR) {
            DEEDS[random_below(&mischief->random, COUNT_OF(DEEDS))](mischief, id);
        }
    }
    // Now and then so much changes at once that connections start their search over.
    bool is_upheaval = one_in(mischief, 200);
    for (Slot slot = 0; is_upheaval && slot < view->actors.count; slot++) {
        if (view_id(view, slot) != NO_ACTOR) {
            change_rules(mischief, view_id(view, slot));
        }
    }
}

void mischief_end(Mischief *mischief)
{
    const View *view = &mischief->stage->view;
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        if (view_id(view, slot) != NO_ACTOR && !is_herder(mischief, view_id(view, slot))) {
            view->motions.items[slot].velocity = (Vec2){0, 0};
            mischief->stage->actors.items[slot].turn_per_s = 0;
        }
        if (view->actors.items[slot].dormant) {
            stage_edit(mischief->stage, view_id(view, slot))->dormant = false;
        }
    }
}
