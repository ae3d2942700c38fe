#include "view/hud/scores.h"

#include <stdio.h>
#include <string.h>

#include "view/hud/panel.h"

static const float BAR_HEIGHT = 48;

double scores_seconds_left(const Sight *sight)
{
    return ((double)sight->standing.ends - sight->tick) / TICKS_PER_SECOND;
}

// Whether the scene has both a flock and a pen, without which nothing speaks of either.
static bool counts_penning(const Sight *sight)
{
    const Standing *standing = &sight->standing;
    return standing->flock > 0 && (standing->penned > 0 || sight_has(sight, COMPONENT_PEN));
}

static bool has_sheep(const Sight *sight)
{
    for (uint32_t i = 0; i < sight->figures.count; i++) {
        if (figure_is_sheep(&sight->figures.items[i])) {
            return true;
        }
    }
    return false;
}

const char *scores_aim(const Sight *sight)
{
    return !counts_penning(sight) ? "Have a look around"
           : has_sheep(sight)     ? "Drive the sheep into your pen"
                                  : "Drive the flock into your pen";
}

static void draw_points(const Easel *easel, int32_t score, Box box)
{
    Vec2 at = {box.min.x + 18, (box.min.y + box.max.y) / 2};
    TextStyle large = {.size = 20, .colour = COLOUR_TEXT, .bold = true};
    at.x += panel_print(easel, at, large, "%d", score) + 6;
    at.y += 2;
    panel_print(easel, at, (TextStyle){.size = 13, .colour = COLOUR_QUIET_TEXT}, "points");
}

static void draw_clock(const Easel *easel, const Sight *sight, Vec2 at)
{
    const Standing *standing = &sight->standing;
    TextStyle style = {.size = 22, .colour = COLOUR_TEXT, .align = ALIGN_CENTRE, .bold = true};
    if (standing->phase != ROUND_PLAYING) {
        style = (TextStyle){.size = 13, .colour = COLOUR_QUIET_TEXT, .align = ALIGN_CENTRE};
        panel_print(easel, at, style, standing->phase == ROUND_OVER ? "finished" : "waiting");
        return;
    }
    double seconds = (sight->tick - (double)standing->started) / TICKS_PER_SECOND;
    if (standing->ends > 0) {
        seconds = fmin(scores_seconds_left(sight),
                       (double)(standing->ends - standing->started) / TICKS_PER_SECOND);
        style.colour = seconds <= 30 ? COLOUR_ALARM : COLOUR_TEXT;
    }
    panel_print(easel, at, style, "%s", panel_clock_text(seconds).text);
}

// All play together: the count, and a bar that fills toward the goal.
static void draw_progress(const Easel *easel, const Standing *standing, Box box)
{
    Vec2 middle = vec2_lerp(box.min, box.max, 0.5f);
    Pose sheep = {
        .look = LOOK_SHEEP, .position = {box.min.x + 23, middle.y}, .radius = 9, .facing = {1, 0}};
    brush_disc(easel->screen, (Vec2){box.min.x + 26, middle.y}, 19, COLOUR_GRASS);
    looks_draw(easel->gallery, easel->screen, &sheep);

    uint32_t goal = standing->goal > 0 ? standing->goal : standing->flock;
    bool counts_sheep = goal > 0 && standing->teams[0].score == (int32_t)standing->penned;
    Vec2 at = {box.min.x + 54, middle.y - (goal > 0 ? 6.0f : 0)};
    TextStyle large = {.size = 20, .colour = COLOUR_TEXT, .bold = true};
    TextStyle small = {.size = 13, .colour = COLOUR_QUIET_TEXT};
    at.x += panel_print(easel, at, large, "%d", standing->teams[0].score) + 6;
    at.y += 2;
    if (counts_sheep) {
        panel_print(easel, at, small, "of %u penned", goal);
    } else {
        panel_print(easel, at, small, "points");
    }
    if (goal > 0) {
        Vec2 from = {box.min.x + 57, middle.y + 13};
        Vec2 to = {box.max.x - 14, from.y};
        float share = float_min((float)standing->penned / (float)goal, 1);
        brush_line(easel->screen, from, to, 6, 0x38FFFFFF);
        brush_line(easel->screen, from, vec2_lerp(from, to, share), 6, COLOUR_ACCENT);
    }
}

static void draw_team_score(const Easel *easel, const Sight *sight, uint32_t team, Box box)
{
    const TeamStanding *standing = &sight->standing.teams[team];
    const Figure *herder = sight_find(sight, sight->herder);
    bool own = herder && figure_team(herder) == team;
    float y = (box.min.y + box.max.y) / 2;
    float room = box.max.x - box.min.x - 44;
    panel_team_badge(easel, &sight->standing, team, (Vec2){box.min.x + 22, y}, 11);
    TextStyle name = {
        .size = 11, .colour = own ? COLOUR_ACCENT : COLOUR_QUIET_TEXT, .max_width = room};
    TextStyle score = {.size = 19, .colour = COLOUR_TEXT, .bold = true, .max_width = room};
    panel_print(easel, (Vec2){box.min.x + 40, y - 11}, name, "%s%s", standing->name,
                own ? " (you)" : "");
    panel_print(easel, (Vec2){box.min.x + 40, y + 7}, score, "%d", standing->score);
}

void scores_draw_bar(const Easel *easel, const Sight *sight)
{
    const Standing *standing = &sight->standing;
    bool timed = standing->phase != ROUND_NONE;
    bool pens = counts_penning(sight);
    bool has_score = pens || standing->teams[0].score != 0;
    if (!timed && !has_score) {
        return;
    }
    uint32_t teams = standing->team_count > 1 ? standing->team_count : has_score;
    float each = teams > 1 ? float_min(128, 640 / (float)teams) : pens ? 230 : 170;
    float clock_width = timed ? 92 : 0;
    float width = each * (float)teams + clock_width;
    Box bar = box_around((Vec2){easel->size.x / 2, PANEL_MARGIN + BAR_HEIGHT / 2},
                         (Vec2){width / 2, BAR_HEIGHT / 2});
    panel_draw(easel, bar);
    for (uint32_t team = 0; team < teams; team++) {
        float left = bar.min.x + each * (float)team;
        Box cell = {{left, bar.min.y}, {left + each, bar.max.y}};
        if (teams > 1) {
            draw_team_score(easel, sight, team, cell);
        } else if (pens) {
            draw_progress(easel, standing, cell);
        } else {
            draw_points(easel, standing->teams[0].score, cell);
        }
    }
    if (timed) {
        float x = bar.max.x - clock_width;
        brush_line(easel->screen, (Vec2){x, bar.min.y + 11}, (Vec2){x, bar.max.y - 11}, 1,
                   teams > 0 ? 0x40FFFFFF : NO_COLOUR);
        draw_clock(easel, sight, (Vec2){x + clock_width / 2, bar.min.y + BAR_HEIGHT / 2});
    }
}

void scores_rank_teams(const Standing *standing, uint32_t ranked[LIMIT_TEAMS])
{
    for (uint32_t team = 0; team < standing->team_count; team++) {
        uint32_t place = team;
        while (place > 0 &&
               standing->teams[ranked[place - 1]].score < standing->teams[team].score) {
            ranked[place] = ranked[place - 1];
            place--;
        }
        ranked[place] = team;
    }
}

void scores_describe_result(const Standing *standing, Victor victor, char *text, size_t capacity)
{
    uint32_t ranked[LIMIT_TEAMS] = {0};
    scores_rank_teams(standing, ranked);
    const TeamStanding *first = &standing->teams[ranked[0]];
    const RoundResult *result = &standing->result;
    if (result->outcome == OUTCOME_TEAM_WON) {
        snprintf(text, capacity, "%s wins!", standing->teams[result->winner].name);
    } else if (result->outcome == OUTCOME_PLAYER_WON && !victor.is_own) {
        snprintf(text, capacity, "%s wins!", victor.name ? victor.name : "Another player");
    } else if (result->outcome != OUTCOME_UNSAID) {
        snprintf(text, capacity, result->outcome == OUTCOME_LOST ? "You lose" : "You win!");
    } else if (standing->team_count <= 1) {
        bool won = standing->goal > 0 && standing->penned >= standing->goal;
        snprintf(text, capacity, won ? "The flock is home!" : "The round is over");
    } else if (first->score == standing->teams[ranked[1]].score) {
        snprintf(text, capacity, "A draw");
    } else {
        snprintf(text, capacity, "%s wins!", first->name);
    }
}

// What the game says of the round takes the heading's place, on as many lines as it needs.
static TextStyle own_result_style(const RoundResult *result, Colour colour)
{
    size_t size = strlen(result->text);
    float points = size <= 24 ? 28 : size <= 70 ? 20 : size <= 130 ? 14 : 10;
    return (TextStyle){points, colour, ALIGN_CENTRE, true, false, 420};
}

float scores_heading_excess(const Easel *easel, const RoundResult *result)
{
    TextStyle style = own_result_style(result, NO_COLOUR);
    return float_max(panel_paragraph(easel, (Vec2){0, 0}, style, result->text) - 40, 0);
}

void scores_draw_heading(const Easel *easel, const Sight *sight, Victor victor, Vec2 top)
{
    const Standing *standing = &sight->standing;
    const RoundResult *result = &standing->result;
    bool over = standing->phase == ROUND_OVER;
    char title[LIMIT_NAME_BYTES + 32] = "Scores";
    if (over) {
        scores_describe_result(standing, victor, title, sizeof title);
    } else if (standing->phase != ROUND_NONE) {
        snprintf(title, sizeof title, "Round %u", standing->round);
    }
    Colour colour = result->outcome == OUTCOME_LOST ? COLOUR_ALARM
                    : over                          ? COLOUR_ACCENT
                                                    : COLOUR_TEXT;
    if (result->text[0]) {
        panel_paragraph(easel, (Vec2){top.x, top.y + 20}, own_result_style(result, colour),
                        result->text);
    } else {
        TextStyle heading = {28, colour, ALIGN_CENTRE, true, false, 420};
        panel_print(easel, (Vec2){top.x, top.y + 40}, heading, "%s", title);
    }
    Vec2 below = {top.x, top.y + 72 + scores_heading_excess(easel, result)};
    TextStyle note = {.size = 14, .colour = COLOUR_QUIET_TEXT, .align = ALIGN_CENTRE};
    if (result->text[0] && result->outcome != OUTCOME_UNSAID) {
        panel_print(easel, below, note, "%s", title);
    } else if (counts_penning(sight)) {
        panel_print(easel, below, note, "%u of a flock of %u penned", standing->penned,
                    standing->flock);
    }
}
