#include "view/hud/board.h"

#include <ctype.h>

#include "base/integers.h"
#include "base/text.h"
#include "view/hud/panel.h"
#include "view/hud/scores.h"

enum {
    MOST_ROWS = 16,
    WATCHING = LIMIT_TEAMS, // the spectators' group
};

static const float WIDTH = 460, ROW_HEIGHT = 25, CANDIDATE_HEIGHT = 34;

// A group's heading, or one of its members.
typedef struct Row {
    uint32_t group, rank; // a team or WATCHING, and where that comes in the list
    bool is_heading, is_own;
    uint64_t order; // among members
    Member member;
    const Figure *herder; // if it is in sight
} Row;

typedef ARRAY(Row) Rows;

const Member *board_find_own(const Board *board)
{
    for (uint32_t i = 0; i < board->company->members.count; i++) {
        const Member *member = &board->company->members.items[i];
        if (member->player == board->own && member->person == board->company->person) {
            return member;
        }
    }
    return NULL;
}

// The player first, and then in an order that does not change as others come and go.
static int compare_rows(const void *left, const void *right)
{
    const Row *a = left, *b = right;
    return a->rank != b->rank                     ? (int)a->rank - (int)b->rank
           : a->is_heading != b->is_heading       ? b->is_heading - a->is_heading
           : a->is_own != b->is_own               ? b->is_own - a->is_own
           : a->member.is_bot != b->member.is_bot ? a->member.is_bot - b->member.is_bot
                                                  : (a->order > b->order) - (a->order < b->order);
}

static void list_herders(const Sight *sight, Rows *rows)
{
    for (uint32_t i = 0; i < sight->figures.count; i++) {
        const Figure *figure = &sight->figures.items[i];
        if (figure->name) {
            Row row = {figure_team(figure), .is_own = figure->owned, .order = figure->id,
                       .member.is_bot = figure->bot, .herder = figure};
            text_copy(row.member.name, sizeof row.member.name, figure->name);
            ARRAY_PUSH(rows, row);
        }
    }
}

static void list_members(const Board *board, Rows *rows)
{
    const Member *own = board_find_own(board);
    bool has_spectators = false;
    for (uint32_t i = 0; i < board->company->members.count; i++) {
        const Member *member = &board->company->members.items[i];
        bool watches = member->player == NO_PLAYER;
        has_spectators |= watches;
        ARRAY_PUSH(rows,
                   (Row){watches ? WATCHING : member->team, .is_own = member == own,
                         .order = watches ? member->person : member->player, .member = *member});
    }
    if (has_spectators) {
        ARRAY_PUSH(rows, (Row){WATCHING, .is_heading = true});
    }
}

static void list_rows(const Board *board, const Sight *sight, Rows *rows)
{
    uint32_t ranked[LIMIT_TEAMS], ranks[WATCHING + 1] = {[WATCHING] = WATCHING};
    scores_rank_teams(&sight->standing, ranked);
    for (uint32_t rank = 0; rank < sight->standing.team_count; rank++) {
        ranks[ranked[rank]] = rank;
        ARRAY_PUSH(rows, (Row){ranked[rank], .is_heading = true});
    }
    if (company_has(board->company, FEATURE_ROSTER)) {
        list_members(board, rows);
    } else {
        list_herders(sight, rows);
    }
    for (uint32_t i = 0; i < rows->count; i++) {
        rows->items[i].rank = ranks[rows->items[i].group];
    }
    if (rows->count > 1) {
        qsort(rows->items, rows->count, sizeof(Row), compare_rows);
    }
}

// Barks are a herder's property, so they are known only of one in sight that has no namesake there.
static const Figure *find_herder(const Sight *sight, const Row *row)
{
    const Figure *found = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < sight->figures.count; i++) {
        const Figure *figure = &sight->figures.items[i];
        if (figure->name && figure->owned == row->is_own && figure_team(figure) == row->group &&
            strcmp(figure->name, row->member.name) == 0) {
            found = figure;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

// What the rows are painted with.
typedef struct Sheet {
    const Board *board;
    const Easel *easel;
    const Sight *sight;
    Targets *targets;
    Box card;
} Sheet;

static bool leads(const Board *board, PlayerId player)
{
    return board->room && player != NO_PLAYER && player == board->room->leader;
}

static void draw_member(const Sheet *sheet, const Row *row, float y)
{
    const Easel *easel = sheet->easel;
    const Member *member = &row->member;
    Vec2 left = {sheet->card.min.x + 64, y}, right = {sheet->card.max.x - 36, y};
    TextStyle style = {15, row->is_own ? COLOUR_ACCENT : COLOUR_TEXT, .max_width = 190};
    left.x += panel_print(easel, left, style, "%s", member->name) + 8;
    TextStyle note = {.size = 12, .colour = COLOUR_QUIET_TEXT};
    const char *role = member->is_bot                        ? "bot"
                       : member->is_away                     ? "away"
                       : leads(sheet->board, member->player) ? "leader"
                                                             : "";
    panel_print(easel, left, note, "%s", row->is_own ? "you" : role);
    bool is_other = member->person != NO_PERSON && member->person != sheet->board->company->person;
    if (is_other) {
        const char *verb =
            mutes_have(&sheet->board->chat->mutes, member->person) ? "Unmute" : "Mute";
        Target target = {TARGET_PERSON, .which = member->person};
        right.x -= targets_add_button(sheet->targets, easel, target, right, verb) + 8;
    }
    // One who stands in as leader cannot kick those who came before them.
    if ((is_other || member->is_away) && leads(sheet->board, sheet->board->own) &&
        member->player > sheet->board->own) {
        Target target = {TARGET_KICK, .which = member->player};
        right.x -= targets_add_button(sheet->targets, easel, target, right, "Kick") + 8;
    }
    const Figure *herder = row->herder ? row->herder : find_herder(sheet->sight, row);
    if (herder && !sheet->board->is_barking_off) {
        note.align = ALIGN_RIGHT;
        panel_print(easel, right, note, "%.0f bark%s", herder->barks,
                    herder->barks == 1 ? "" : "s");
    }
}

static void draw_heading(const Sheet *sheet, uint32_t group, float y)
{
    const Easel *easel = sheet->easel;
    const Standing *standing = &sheet->sight->standing;
    Box band = {{sheet->card.min.x + 24, y - 12}, {sheet->card.max.x - 24, y + 12}};
    Vec2 left = {band.min.x + 40, y}, right = {band.max.x - 12, y};
    TextStyle style = {.size = 15, .colour = COLOUR_TEXT, .bold = true, .max_width = 230};
    if (group == WATCHING) {
        brush_box(easel->screen, band, 8, 0x14FFFFFF);
        panel_print(easel, left, style, "Watching");
        return;
    }
    const TeamStanding *team = &standing->teams[group];
    brush_box(easel->screen, band, 8, colour_faded(palette_team(standing, group), 0.35f));
    panel_team_badge(easel, standing, group, (Vec2){band.min.x + 20, y}, 8);
    panel_print(easel, left, style, "%s", team->name[0] ? team->name : "Everyone");
    style.align = ALIGN_RIGHT;
    right.x -= float_max(panel_print(easel, right, style, "%d", team->score), 40) + 10;
    const Member *own = board_find_own(sheet->board);
    if (own && own->player != NO_PLAYER && own->team != group &&
        company_has(sheet->board->company, FEATURE_TEAM)) {
        targets_add_button(sheet->targets, easel, (Target){TARGET_TEAM, .which = group}, right,
                           "Join");
    }
}

static void draw_candidate(const Sheet *sheet, uint32_t index, float top)
{
    const Easel *easel = sheet->easel;
    const Candidate *candidate = &sheet->board->company->candidates.items[index];
    float width = (WIDTH - 54) / 2;
    uint32_t column = index % 2, row = index / 2;
    Vec2 corner = {sheet->card.min.x + 24 + (width + 6) * (float)column,
                   top + CANDIDATE_HEIGHT * (float)row};
    Box box = {corner, {corner.x + width, corner.y + CANDIDATE_HEIGHT - 5}};
    float y = (box.min.y + box.max.y) / 2;
    brush_box(easel->screen, box, 9, candidate->is_chosen ? COLOUR_ACCENT : 0x24FFFFFF);
    TextStyle style = {14, candidate->is_chosen ? COLOUR_INK : COLOUR_TEXT,
                       .max_width = width - 64};
    // The first is the present scene, which may be a level that players know only by its title.
    const char *title = sheet->board->scene_title;
    title = index == 0 && title[0] != '\0' ? title : candidate->scene;
    panel_print(easel, (Vec2){corner.x + 28, y}, style, "%c%s%s", toupper((uint8_t)title[0]),
                title + 1, index == 0 ? " again" : "");
    if (sheet->board->own != NO_PLAYER) {
        TextStyle key = {.size = 11, .colour = colour_faded(style.colour, 0.7f)};
        panel_print(easel, (Vec2){corner.x + 11, y}, key, "%u", index + 1);
        ARRAY_PUSH(sheet->targets, (Target){TARGET_CANDIDATE, index, box});
    }
    if (candidate->votes > 0) {
        style = (TextStyle){14, style.colour, ALIGN_RIGHT, .bold = true};
        panel_print(easel, (Vec2){box.max.x - 11, y}, style, "%u", candidate->votes);
    }
}

static void draw_vote(const Sheet *sheet, float top)
{
    TextStyle style = {.size = 15, .colour = COLOUR_TEXT, .align = ALIGN_CENTRE, .bold = true};
    panel_print(sheet->easel, (Vec2){sheet->easel->size.x / 2, top + 14}, style,
                sheet->board->own != NO_PLAYER ? "Vote for the next scene"
                                               : "The players are voting");
    for (uint32_t i = 0; i < sheet->board->company->candidates.count; i++) {
        draw_candidate(sheet, i, top + 32);
    }
}

static void draw_room(const Sheet *sheet, float y)
{
    const Easel *easel = sheet->easel;
    const SessionRoom *room = sheet->board->room;
    TextStyle style = {.size = 14, .colour = COLOUR_TEXT, .bold = true};
    panel_print(easel, (Vec2){sheet->card.min.x + 36, y}, style, "Room %s", room->code);
    if (!leads(sheet->board, sheet->board->own)) {
        return;
    }
    const struct {
        const char *label;
        Target target;
        bool is_shown;
    } buttons[] = {
        {room->is_warming_up ? "Start" : "Restart", {.kind = TARGET_START}, true},
        {"Add a bot", {TARGET_BOTS, .which = room->bots + 1}, room->bots < PROTOCOL_ROOM_BOTS},
        {"Drop a bot", {TARGET_BOTS, .which = room->bots - 1}, room->bots > 0},
    };
    Vec2 right = {sheet->card.max.x - 36, y};
    for (size_t i = 0; i < COUNT_OF(buttons); i++) {
        if (buttons[i].is_shown) {
            right.x -= 8 + targets_add_button(sheet->targets, easel, buttons[i].target, right,
                                              buttons[i].label);
        }
    }
}

static void draw_foot(const Sheet *sheet, uint32_t left_out)
{
    const Standing *standing = &sheet->sight->standing;
    const Company *company = sheet->board->company;
    Vec2 at = {sheet->easel->size.x / 2, sheet->card.max.y - 26};
    TextStyle note = {14, COLOUR_QUIET_TEXT, ALIGN_CENTRE, .max_width = 420};
    if (standing->phase == ROUND_OVER && standing->ends > 0) {
        const char *next = "the next round";
        for (uint32_t i = 1; i < company->candidates.count; i++) {
            const Candidate *candidate = &company->candidates.items[i];
            next = candidate->is_leading ? candidate->scene : next;
        }
        panel_print(sheet->easel, at, note, "%c%s starts in %.0f", toupper((uint8_t)next[0]),
                    next + 1, fmax(ceil(scores_seconds_left(sheet->sight)), 1));
    } else if (left_out > 0) {
        panel_print(sheet->easel, at, note, "%u more · the wheel scrolls", left_out);
    }
}

static Victor find_victor(const Board *board, const RoundResult *result)
{
    Victor victor = {.is_own = result->winner == board->own};
    for (uint32_t i = 0; i < board->company->members.count; i++) {
        const Member *member = &board->company->members.items[i];
        victor.name = member->player == result->winner ? member->name : victor.name;
    }
    return victor;
}

void board_draw(Board *board, const Easel *easel, const Sight *sight, Targets *targets)
{
    Rows rows = {0};
    list_rows(board, sight, &rows);
    uint32_t vote_rows = (board->company->candidates.count + 1) / 2;
    float vote_height = vote_rows > 0 ? 36 + CANDIDATE_HEIGHT * (float)vote_rows : 0;
    float room_height = board->room ? ROW_HEIGHT + 6 : 0;
    float excess = scores_heading_excess(easel, &sight->standing.result);
    uint32_t rows_lost = (uint32_t)ceilf((vote_height + room_height + excess) / ROW_HEIGHT);
    uint32_t shown = uint32_min(rows.count, MOST_ROWS - uint32_min(rows_lost, MOST_ROWS));
    board->first_row = uint32_min(board->first_row, rows.count - shown);

    float list_height = ROW_HEIGHT * (float)shown;
    Sheet sheet = {board, easel, sight, targets,
                   panel_draw_card(easel, (Vec2){WIDTH, 142 + excess + list_height + vote_height +
                                                            room_height})};
    scores_draw_heading(easel, sight, find_victor(board, &sight->standing.result),
                        (Vec2){easel->size.x / 2, sheet.card.min.y});
    float list_top = sheet.card.min.y + 96 + excess;
    for (uint32_t i = 0; i < shown; i++) {
        const Row *row = &rows.items[board->first_row + i];
        float y = list_top + ROW_HEIGHT * ((float)i + 0.5f);
        if (row->is_heading) {
            draw_heading(&sheet, row->group, y);
        } else {
            draw_member(&sheet, row, y);
        }
    }
    if (vote_rows > 0) {
        draw_vote(&sheet, list_top + list_height + 6);
    }
    if (board->room) {
        draw_room(&sheet, list_top + list_height + vote_height + room_height - 8);
    }
    draw_foot(&sheet, rows.count - shown);
    ARRAY_FREE(&rows);
}
