#include "view/sound/cues.h"

#include <string.h>

#include "base/text.h"

static const float EARSHOT_CM = 8000;
static const float FULL_PAN_CM = 3000;
static const float WIDEST_PAN = 0.8f;
static const float FLEEING_CM_S = 320;
static const double BLEAT_PAUSE_S = 2.5;

float cue_gain(const Cue *cue, Vec2 listener)
{
    float distance = cue->is_placed ? vec2_distance(cue->at, listener) : 0;
    float nearness = distance < EARSHOT_CM ? 1 - distance / EARSHOT_CM : 0;
    return nearness * nearness;
}

float cue_pan(const Cue *cue, Vec2 listener)
{
    float right = cue->is_placed ? cue->at.x - listener.x : 0;
    return WIDEST_PAN * float_clamp(right / FULL_PAN_CM, -1, 1);
}

// Of one sound in one frame, only the loudest is kept.
static void add(Cues *cues, const char *sound, const Vec2 *at, Vec2 listener)
{
    Cue cue = {.is_placed = at != NULL, .at = at ? *at : listener};
    text_copy(cue.sound, sizeof cue.sound, sound);
    uint32_t i = 0;
    while (i < cues->count && strcmp(cues->items[i].sound, cue.sound) != 0) {
        i++;
    }
    float rival = i < cues->count ? cue_gain(&cues->items[i], listener) : 0;
    if (i < MOST_CUES && cue_gain(&cue, listener) > rival) {
        cues->items[i] = cue;
        cues->count += i == cues->count;
    }
}

void cues_add(Cues *cues, const char *sound)
{
    add(cues, sound, NULL, (Vec2){0, 0});
}

void cues_hear_call(Cues *cues, const Sight *sight, const Call *call)
{
    const Figure *source = sight_find(sight, call->actor);
    const Value *given = call->arguments;
    if (strcmp(call->name, "bark") == 0 && source) {
        add(cues, "bark", &source->pose.position, sight->viewpoint);
    } else if (strcmp(call->name, CALL_PLAY_SOUND) == 0 && call->argument_count > 0 &&
               given[0].type == VALUE_TEXT) {
        bool is_placed = call->argument_count == 3 && given[1].type == VALUE_NUMBER &&
                         given[2].type == VALUE_NUMBER;
        Vec2 at = is_placed ? (Vec2){(float)given[1].number, (float)given[2].number} : (Vec2){0, 0};
        add(cues, given[0].text, is_placed ? &at : NULL, sight->viewpoint);
    }
}

// A spectator loses only when everyone does.
static bool has_lost(const Standing *standing, PlayerId player, uint32_t team)
{
    const RoundResult *result = &standing->result;
    if (result->outcome == OUTCOME_TEAM_WON || result->outcome == OUTCOME_PLAYER_WON) {
        return player != NO_PLAYER &&
               result->winner != (result->outcome == OUTCOME_TEAM_WON ? team : player);
    }
    if (result->outcome != OUTCOME_UNSAID) {
        return result->outcome == OUTCOME_LOST;
    }
    bool is_beaten = false;
    for (uint32_t i = 0; i < standing->team_count; i++) {
        is_beaten |= standing->teams[i].score > standing->teams[team].score;
    }
    return standing->team_count > 1 ? is_beaten && player != NO_PLAYER
                                    : standing->penned < standing->goal;
}

static void watch_standing(Cues *cues, const Sight *sight, PlayerId player)
{
    const Standing *now = &sight->standing, *before = &cues->before;
    const Figure *herder = sight_find(sight, sight->herder);
    uint32_t team = herder ? figure_team(herder) : 0;
    if (before->phase == ROUND_PLAYING && now->phase == ROUND_OVER) {
        cues_add(cues, has_lost(now, player, team) ? "lose" : "win");
    }
    if (herder && now->started == before->started && now->penned == before->penned &&
        now->teams[team].score > before->teams[team].score) {
        cues_add(cues, "coin");
    }
    for (uint32_t i = 0; now->penned > before->penned && i < sight->figures.count; i++) {
        const Figure *pen = &sight->figures.items[i];
        uint32_t owner = figure_team(pen);
        if (figure_has(pen, COMPONENT_PEN) &&
            now->teams[owner].score > before->teams[owner].score) {
            Vec2 middle = pen->pose.position;
            Vec2 way = vec2_limit(vec2_subtract(sight->viewpoint, middle), pen->half_width);
            Vec2 near_side = vec2_add(middle, way);
            add(cues, "pen", &near_side, sight->viewpoint);
        }
    }
}

// However many sheep flee, one at a time speaks for them all.
static void watch_figures(Cues *cues, const Sight *sight, double now_s)
{
    bool may_bleat = now_s >= cues->next_bleat_s;
    for (uint32_t i = 0; i < sight->figures.count; i++) {
        const Figure *figure = &sight->figures.items[i];
        Vec2 at = figure->pose.position;
        if (figure->placed && int_map_get(&sight->previous_places, figure->id) == INT_MAP_ABSENT) {
            add(cues, "hurdle", &at, sight->viewpoint);
        }
        if (may_bleat && figure_is_sheep(figure) && vec2_length(figure->velocity) > FLEEING_CM_S &&
            vec2_distance(at, sight->viewpoint) < EARSHOT_CM) {
            add(cues, "bleat", &at, sight->viewpoint);
            cues->next_bleat_s = now_s + BLEAT_PAUSE_S * (1 + fmod(at.x, 1));
        }
    }
}

void cues_watch(Cues *cues, const Sight *sight, PlayerId player, double now_s)
{
    if (sight->previous.count > 0 && cues->before.team_count > 0) {
        watch_standing(cues, sight, player);
        watch_figures(cues, sight, now_s);
    }
    cues->before = sight->standing;
}
