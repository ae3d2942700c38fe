// The rules are one function, and asking it twice does no harm. Everything else here only narrows
// down which actors are worth asking about, so that a tick costs by what changed.

#include "replication/relevancy.h"

// On a slot in the list to review: its parent has just come or gone.
#define PARENT_CHANGED (1U << 31)

// After a longer move than this, starting over is cheaper than searching the ground between.
static const float LONGEST_GLANCE_CM = 1000;

static bool has_actor(const Turn *turn, Slot slot)
{
    Handle handle = knowledge_find(&turn->connection->knowledge, slot);
    if (handle == NO_HANDLE) {
        return false;
    }
    const Known *known = &turn->connection->knowledge.actors.items[handle];
    return known->relevant && known->generation == turn->tracks->items[slot].generation;
}

static bool is_owned(const Turn *turn, const Track *track)
{
    return track->owner != NO_PLAYER && track->owner == turn->connection->options.player;
}

static bool is_relevant(const Turn *turn, Slot slot, bool was_relevant)
{
    const Track *track = &turn->tracks->items[slot];
    if (track->rule == RULE_ALWAYS || is_owned(turn, track)) {
        return true;
    }
    if (track->rule == RULE_AS_PARENT) {
        return has_actor(turn, turn->tracks->extras.items[slot].parent);
    }
    if (track->rule != RULE_DISTANCE) {
        return false;
    }
    float reach_squared = was_relevant ? track->leave_squared : track->enter_squared;
    return turn->connection->options.is_recording ||
           (turn->connection->has_viewpoint &&
            vec2_distance_squared(turn->connection->viewpoint,
                                  turn->tracks->positions.items[slot]) <= reach_squared);
}

static void pass_on_news(const Turn *turn, Handle handle, Slot slot, bool parent_changed)
{
    const Track *track = &turn->tracks->items[slot];
    Known *known = &turn->connection->knowledge.actors.items[handle];
    uint32_t news = turn->tracks->news.items[slot];
    if (track->is_attached && has_actor(turn, turn->tracks->extras.items[slot].parent)) {
        news &= ~NEWS_COURSE;
    }
    bool needs_course = parent_changed || news & (NEWS_COURSE | NEWS_JUMP | NEWS_ATTACHMENT);
    uint32_t owed = (needs_course ? OWED_COURSE : 0) | (news & NEWS_JUMP ? OWED_JUMP : 0) |
                    (news & NEWS_APPEARANCE ? OWED_SPAWN : 0) |
                    (news & NEWS_OUTLINE ? OWED_OUTLINE : 0) |
                    (news & NEWS_PROPERTIES ? OWED_PROPERTIES : 0);
    if (known->owned != is_owned(turn, track)) {
        known->owned = !known->owned;
        KnownDetails *details = knowledge_details(&turn->connection->knowledge, handle);
        details->properties_acknowledged = 0;
        details->properties_since = turn->now;
        owed |= OWED_SPAWN | OWED_PROPERTIES;
    }
    knowledge_owe(&turn->connection->knowledge, handle, owed, turn->now);
}

static Departure departure_of(EndReason reason)
{
    static const Departure DEPARTURES[END_REASON_COUNT] = {
        [END_DESTROYED] = DEPARTURE_DESTROYED,
        [END_LIFESPAN] = DEPARTURE_LIFESPAN,
        [END_UNLOADED] = DEPARTURE_UNLOADED,
        [END_SHUTDOWN] = DEPARTURE_SHUTDOWN,
    };
    return DEPARTURES[reason];
}

static void review(const Turn *turn, Slot slot, bool parent_changed)
{
    Knowledge *knowledge = &turn->connection->knowledge;
    const Track *track = &turn->tracks->items[slot];
    Handle handle = knowledge_find(knowledge, slot);
    Known *actors = knowledge->actors.items;
    bool is_known = handle != NO_HANDLE;
    bool has_ended = is_known && actors[handle].generation != track->generation;
    bool was_relevant = is_known && actors[handle].relevant && !has_ended;
    bool relevant = is_relevant(turn, slot, was_relevant);

    if (is_known) {
        Known *known = &actors[handle];
        if (known->relevant && !relevant) {
            ARRAY_PUSH(&turn->scratch->leaving, handle);
        }
        known->relevant = relevant;
        known->departure = has_ended ? departure_of(turn->tracks->extras.items[slot].end_reason)
                                     : DEPARTURE_OUT_OF_VIEW;
    }
    if (relevant) {
        if (has_ended) {
            knowledge_retire(knowledge, handle, turn->now);
        }
        if (!is_known || has_ended) {
            handle = knowledge_add(knowledge, slot, track->generation, turn->now);
        }
        pass_on_news(turn, handle, slot, parent_changed);
    }

    bool changed = relevant != was_relevant;
    if (track->has_children &&
        (changed || (relevant && turn->tracks->news.items[slot] & NEWS_OF_CHILDREN))) {
        const TrackExtra *extras = turn->tracks->extras.items;
        for (Slot child = extras[slot].first_child; child != NO_SLOT;
             child = extras[child].next_sibling) {
            ARRAY_PUSH(&turn->scratch->findings.to_review, child | (changed ? PARENT_CHANGED : 0));
        }
    }
}

static void append(Slots *to, const Slots *from)
{
    for (uint32_t i = 0; i < from->count; i++) {
        ARRAY_PUSH(to, from->items[i]);
    }
}

static void find_afresh(const Turn *turn, Slots *found)
{
    const Connection *connection = turn->connection;
    const Tracks *tracks = turn->tracks;
    for (Handle handle = 0; handle < connection->knowledge.actors.count; handle++) {
        if (connection->knowledge.actors.items[handle].relevant) {
            ARRAY_PUSH(found, connection->knowledge.actors.items[handle].slot);
        }
    }
    append(found, &tracks->always);
    for (uint32_t i = 0; i < tracks->owned.count; i++) {
        if (is_owned(turn, &tracks->items[tracks->owned.items[i]])) {
            ARRAY_PUSH(found, tracks->owned.items[i]);
        }
    }
    if (connection->has_viewpoint) {
        track_search(&tracks->grid, connection->viewpoint, NULL, &turn->scratch->findings);
    }
}

// A player who is between herders goes on looking from where the last one was. One who comes
// during a pause gets their first only when it ends, and until then looks on as a spectator does.
// A hidden herder is not followed, since the viewpoint would give it away.
static Vec2 spectators_viewpoint(const Connection *connection, const View *view)
{
    const ViewPlayer *player =
        connection->followed != NO_PLAYER ? view_find_player(view, connection->followed) : NULL;
    if (player && view_has_actor(view, player->herder) &&
        !view->actors.items[id_slot(player->herder)].hidden) {
        return view->motions.items[id_slot(player->herder)].position;
    }
    return connection->has_wish ? box_clamp((Box){.max = view->size}, connection->wish)
                                : vec2_scale(view->size, 0.5f);
}

static void move_viewpoint(const Turn *turn)
{
    Connection *connection = turn->connection;
    const View *view = turn->view;
    Vec2 viewpoint = spectators_viewpoint(connection, view);
    if (turn->connection->options.player != NO_PLAYER) {
        const ViewPlayer *player = view_find_player(view, turn->connection->options.player);
        connection->herder =
            player && view_has_actor(view, player->herder) ? player->herder : NO_ACTOR;
        if (connection->herder != NO_ACTOR) {
            connection->wheel = player->wheel;
            viewpoint = view->motions.items[id_slot(connection->herder)].position;
        } else if (player || !turn->broadcast->is_paused) {
            return;
        }
    }
    if (!connection->waits_to_look) {
        connection->has_viewpoint = true;
        connection->viewpoint = viewpoint;
    }
}

static void find_candidates(const Turn *turn, Slots *found)
{
    Connection *connection = turn->connection;
    const Tracks *tracks = turn->tracks;
    bool had_viewpoint = connection->has_viewpoint;
    Vec2 previous = connection->viewpoint;
    move_viewpoint(turn);

    if (turn->connection->options.is_recording) {
        for (Slot slot = 0; slot < tracks->count; slot++) {
            if (tracks->news.items[slot] || !connection->has_looked) {
                ARRAY_PUSH(found, slot);
            }
        }
    } else if (!connection->has_looked || had_viewpoint != connection->has_viewpoint ||
               vec2_distance(previous, connection->viewpoint) > LONGEST_GLANCE_CM ||
               tracks->news_for_all.count >
                   2 * connection->knowledge.by_slot.count + tracks->always.count + 64) {
        find_afresh(turn, found);
    } else {
        append(found, &tracks->news_for_all);
        append(found, &connection->own_news);
        if (connection->has_viewpoint) {
            track_search(&tracks->grid, connection->viewpoint, &previous, &turn->scratch->findings);
        }
    }
    if (!had_viewpoint) {
        knowledge_reserve(&connection->knowledge, found->count);
    }
    connection->has_looked = true;
    connection->own_news.count = 0;
}

// What a connection knows is rarely in the cache. Waits for memory overlap in these short loops, as
// they cannot in code that branches on each result.
static void prefetch_look_ups(const Turn *turn, const Slots *slots)
{
    for (uint32_t i = 0; i < slots->count; i++) {
        slot_map_prefetch(&turn->connection->knowledge.by_slot, slots->items[i]);
        memory_prefetch(&turn->tracks->items[slots->items[i]]);
    }
}

static void prefetch_reviews(const Turn *turn, const Slots *slots)
{
    const Knowledge *knowledge = &turn->connection->knowledge;
    for (uint32_t i = 0; i < slots->count; i++) {
        memory_prefetch(&turn->tracks->positions.items[slots->items[i]]);
        memory_prefetch(&turn->tracks->news.items[slots->items[i]]);
        Handle handle = knowledge_find(knowledge, slots->items[i]);
        if (handle != NO_HANDLE) {
            memory_prefetch(&knowledge->actors.items[handle]);
        } else {
            memory_prefetch(&turn->view->actors.items[slots->items[i]].detail);
            memory_prefetch(&turn->view->actors.items[slots->items[i]].look);
        }
    }
}

static void find_turned(const Turn *turn)
{
    const Knowledge *knowledge = &turn->connection->knowledge;
    Handles *turned = &turn->scratch->turned;
    new_courses_find(&turn->tracks->new_courses, knowledge, turned);
    for (uint32_t i = 0; i < turned->count; i++) {
        memory_prefetch(&turn->tracks->items[knowledge->slots.items[turned->items[i]] - 1]);
    }
}

void relevancy_survey(const Turn *turn)
{
    Findings *findings = &turn->scratch->findings;
    findings->to_review.count = 0;
    find_candidates(turn, &findings->to_review);
    prefetch_look_ups(turn, &findings->to_review);
    find_turned(turn);
}

void relevancy_review(const Turn *turn)
{
    Scratch *scratch = turn->scratch;
    const Slots *found = &scratch->findings.to_review;
    prefetch_reviews(turn, found);

    scratch->leaving.count = 0;
    // Reviewing a parent adds its children to the list.
    for (uint32_t i = 0; i < found->count; i++) {
        review(turn, found->items[i] & ~PARENT_CHANGED, found->items[i] & PARENT_CHANGED);
    }
}

// A child that is reviewed before its new parent seems to leave and then to come back. Waiting
// until all have been reviewed keeps that from the client.
void relevancy_settle(const Turn *turn)
{
    Knowledge *knowledge = &turn->connection->knowledge;
    for (uint32_t i = 0; i < turn->scratch->leaving.count; i++) {
        Handle handle = turn->scratch->leaving.items[i];
        const Known *known = &knowledge->actors.items[handle];
        if (known->generation != 0 && !known->relevant && !known->retired) {
            knowledge_retire(knowledge, handle, turn->now);
        }
    }
}
