// A script's questions are answered straight from the view. The first search of a tick sorts the
// actors into a grid, so that a tick in which nobody searches costs nothing for the size of the
// world.

#include "room/run/scripted_bots.h"

#include "base/hash.h"
#include "base/memory.h"
#include "replication/truth.h"
#include "room/run/bot_sight.h"

static_assert((int)SEEN_NAME_CAPACITY == (int)ACTOR_NAME_CAPACITY, "a name fits");

struct ScriptedBots {
    const BotScript *script;
    const Log *log;
    uint64_t seed;
    BotRuntime *runtime;
    ARRAY(ScriptedBot *) bots; // the first is player 1
    KnownGround ground;

    bool is_sorted;
    BotSight by_distance;
    SeenSlots by_rule; // those that are owned or ride, which distance alone does not settle
    Motions seen_motions;
    SeenSlots seen;

    // The turn in hand.
    const View *view;
    Observer observer;
    Inputs *inputs; // null once it is too late for any

    Scorecard card;
};

static bool sees(const ScriptedBots *bots, ActorId id)
{
    return view_has_actor(bots->view, id) &&
           truth_includes(bots->view, id_slot(id), bots->observer);
}

static const Outline *solid_outline(const View *view, Slot slot)
{
    const Outline *outline = &view_detail(view, slot)->outline;
    return outline->count > 0 && outline->solid ? outline : NULL;
}

static void sort_actors(ScriptedBots *bots)
{
    const View *view = bots->view;
    bots->by_rule.count = 0;
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        if (view_id(view, slot) == NO_ACTOR) {
            continue;
        }
        const ViewDetail *detail = view_detail(view, slot);
        if (detail->parent == NO_ACTOR) {
            bot_sight_add(&bots->by_distance, view, slot, truth_bounding_radius(view, slot));
        }
        if (detail->parent != NO_ACTOR || detail->owner != NO_PLAYER) {
            ARRAY_PUSH(&bots->by_rule, slot);
        }
    }
    bot_sight_sort(&bots->by_distance, view->size);
    bots->is_sorted = true;
}

static void offer(const View *view, Slot slot, const ActorFilter *filter, ListedActors *found)
{
    const ViewActor *actor = &view->actors.items[slot];
    if ((actor->components & filter->components) == filter->components &&
        (!filter->is_solid || solid_outline(view, slot)) &&
        (!filter->kind || strcmp(view->symbols.items[actor->kind], filter->kind) == 0)) {
        ARRAY_PUSH(found, (ListedActor){view_id(view, slot), view->motions.items[slot].position});
    }
}

static bool is_settled_by_rule(const ScriptedBots *bots, Slot slot)
{
    const ViewDetail *detail = view_detail(bots->view, slot);
    return detail->owner == bots->observer.player || detail->parent != NO_ACTOR;
}

static void list(void *context, const ActorFilter *filter, bool wants_positions,
                 ListedActors *found)
{
    (void)wants_positions;
    ScriptedBots *bots = context;
    if (!bots->is_sorted) {
        sort_actors(bots);
    }
    bots->seen.count = 0;
    if (bots->observer.has_viewpoint) {
        bot_sight_look(&bots->by_distance, NO_SLOT, bots->observer.viewpoint, &bots->seen_motions,
                       &bots->seen);
    }
    for (uint32_t i = 0; i < bots->seen.count; i++) {
        if (!is_settled_by_rule(bots, bots->seen.items[i])) {
            offer(bots->view, bots->seen.items[i], filter, found);
        }
    }
    for (uint32_t i = 0; i < bots->by_rule.count; i++) {
        Slot slot = bots->by_rule.items[i];
        if (is_settled_by_rule(bots, slot) && truth_includes(bots->view, slot, bots->observer)) {
            offer(bots->view, slot, filter, found);
        }
    }
}

static bool describe(void *context, ActorId id, SeenActor *seen)
{
    const ScriptedBots *bots = context;
    if (!sees(bots, id)) {
        return false;
    }
    const View *view = bots->view;
    Slot slot = id_slot(id);
    const ViewActor *actor = &view->actors.items[slot];
    *seen = (SeenActor){.id = id,
                        .kind = view->symbols.items[actor->kind],
                        .components = actor->components,
                        .motion = view->motions.items[slot],
                        .heading = view->headings.items[slot],
                        .radius = actor->radius,
                        .max_speed = actor->max_speed,
                        .cull_distance = actor->cull_distance,
                        .solid = solid_outline(view, slot)};
    return true;
}

// Null unless the actor is seen.
static const ViewDetail *seen_detail(const ScriptedBots *bots, ActorId id)
{
    return sees(bots, id) ? view_detail(bots->view, id_slot(id)) : NULL;
}

static const Value *property(void *context, ActorId id, const char *name)
{
    const ScriptedBots *bots = context;
    const ViewDetail *detail = seen_detail(bots, id);
    for (uint32_t i = 0; detail && i < detail->property_count; i++) {
        const ViewProperty *found = &detail->properties[i];
        if (strcmp(bots->view->symbols.items[found->name], name) == 0) {
            bool is_told = !found->owner_only || detail->owner == bots->observer.player;
            return is_told ? &found->value : NULL;
        }
    }
    return NULL;
}

static bool has_tag(void *context, ActorId id, const char *tag)
{
    const ScriptedBots *bots = context;
    const ViewDetail *detail = seen_detail(bots, id);
    for (uint32_t i = 0; detail && i < detail->tag_count; i++) {
        if (strcmp(bots->view->symbols.items[detail->tags[i]], tag) == 0) {
            return true;
        }
    }
    return false;
}

static void spell_name(void *context, ActorId id, char name[SEEN_NAME_CAPACITY])
{
    const ScriptedBots *bots = context;
    name[0] = '\0';
    if (sees(bots, id)) {
        view_spell_name(bots->view, bots->view->actors.items[id_slot(id)].name, name);
    }
}

// Adds those of the player's screen whose ids are not yet there, and returns the new count.
static uint32_t add_screen(const View *view, PlayerId player, const Widget **widgets,
                           uint32_t count)
{
    uint32_t index = view_screen_index(view, player);
    if (index == view->screen_count || view->screens[index].player != player) {
        return count;
    }
    const ViewScreen *screen = &view->screens[index];
    for (uint32_t i = 0, earlier = count; i < screen->count; i++) {
        uint32_t twin = 0;
        while (twin < earlier && strcmp(widgets[twin]->id, screen->widgets[i].widget->id) != 0) {
            twin++;
        }
        if (twin == earlier) {
            widgets[count++] = screen->widgets[i].widget;
        }
    }
    return count;
}

static uint32_t list_widgets(void *context, const Widget *widgets[SCREEN_WIDGETS])
{
    const ScriptedBots *bots = context;
    uint32_t own = add_screen(bots->view, bots->observer.player, widgets, 0);
    return add_screen(bots->view, NO_PLAYER, widgets, own);
}

static bool send_call(void *context, const Call *call)
{
    const ScriptedBots *bots = context;
    if (!bots->inputs) {
        return false;
    }
    Arena *arena = &bots->inputs->arena;
    Value *arguments = ARENA_NEW(arena, Value, call->argument_count);
    for (uint32_t i = 0; i < call->argument_count; i++) {
        Value value = call->arguments[i];
        arguments[i] =
            value.type == VALUE_TEXT ? value_text(arena_copy_text(arena, value.text)) : value;
    }
    Input input = {.type = INPUT_CALL, .player = bots->observer.player, .call = *call};
    input.call.name = arena_copy_text(arena, call->name);
    input.call.arguments = arguments;
    ARRAY_PUSH(&bots->inputs->list, input);
    return true;
}

static bool send_chat(void *context, const char *text)
{
    const ScriptedBots *bots = context;
    if (bots->inputs) {
        Input input = {.type = INPUT_CHAT, .player = bots->observer.player};
        input.text = arena_copy_text(&bots->inputs->arena, text);
        ARRAY_PUSH(&bots->inputs->list, input);
    }
    return bots->inputs != NULL;
}

static const BotPort PORT = {list,       describe,     property,  has_tag,
                             spell_name, list_widgets, send_call, send_chat};

static BotView begin_turn(ScriptedBots *bots, PlayerId id)
{
    const View *view = bots->view;
    BotView shown = {.port = &PORT,
                     .context = bots,
                     .has_labels = true,
                     .now_s = (double)view->tick / TICKS_PER_SECOND,
                     .tick = view->tick,
                     .standing = &view->standing,
                     .controls = &view->controls,
                     .scene_serial = view->scene_serial,
                     .scene_name = view->scene_name,
                     .world_size = view->size,
                     .walls = view->walls,
                     .wall_count = view->wall_count};
    const ViewPlayer *player = view_find_player(view, id);
    bots->observer = (Observer){.player = id};
    if (player && describe(bots, player->herder, &shown.self)) {
        bots->observer = (Observer){id, true, shown.self.motion.position};
    }
    return shown;
}

static void keep_only(ScriptedBots *bots, const View *view, uint32_t count)
{
    bots->view = view;
    bots->is_sorted = false;
    bots->inputs = NULL;
    for (; bots->bots.count > count; bots->bots.count--) {
        BotView shown = begin_turn(bots, bots->bots.count);
        scripted_bot_destroy(bots->bots.items[bots->bots.count - 1], &shown, &bots->ground);
    }
}

void scripted_bots_play(ScriptedBots *bots, const View *view, uint32_t count, Inputs *inputs)
{
    uint64_t failed = bots->card.failed;
    keep_only(bots, view, count);
    while (bots->bots.count < count) {
        PlayerId id = bots->bots.count + 1;
        ScriptedBot *bot = scripted_bot_create(bots->runtime, id, hash_combine(bots->seed, id));
        ARRAY_PUSH(&bots->bots, bot);
    }
    bots->inputs = inputs;
    for (PlayerId id = 1; id <= count; id++) {
        BotView shown = begin_turn(bots, id);
        if (shown.self.id != NO_ACTOR) {
            Steer steer = scripted_bot_play(bots->bots.items[id - 1], &shown, &bots->ground);
            ARRAY_PUSH(&inputs->list, (Input){.type = INPUT_STEER, .player = id, .steer = steer});
        }
    }
    if (bots->card.failed > failed) {
        scorecard_log_news(&bots->card, bots->script->path, bots->log);
    }
}

ScriptedBots *scripted_bots_create(const BotScript *script, uint64_t seed, const Log *log)
{
    ScriptedBots *bots = MEMORY_NEW(ScriptedBots);
    bots->script = script;
    bots->log = log;
    bots->seed = seed;
    bots->runtime = bot_runtime_create(script, &bots->card, log);
    return bots;
}

void scripted_bots_destroy(ScriptedBots *bots, const View *view, Scorecard *card)
{
    keep_only(bots, view, 0);
    scorecard_log_news(&bots->card, bots->script->path, bots->log);
    if (card) {
        scorecard_merge(card, &bots->card);
    }
    bot_runtime_destroy(bots->runtime);
    known_ground_free(&bots->ground);
    bot_sight_free(&bots->by_distance);
    ARRAY_FREE(&bots->bots);
    ARRAY_FREE(&bots->by_rule);
    ARRAY_FREE(&bots->seen_motions);
    ARRAY_FREE(&bots->seen);
    free(bots);
}
