// What the controls do among the others in the room: chat, muting, teams, the vote and leading.

#include "view/viewer.h"

static void hear_line(void *context, const ChatLine *line, bool is_earlier)
{
    Viewer *viewer = context;
    chat_hear(&viewer->chat, line, is_earlier, viewer->now_s);
}

static void hear_refusal(void *context, const char *reason)
{
    Viewer *viewer = context;
    chat_hear_refusal(&viewer->chat, reason, viewer->now_s);
}

ChatEvents viewer_chat_events(Viewer *viewer)
{
    return (ChatEvents){viewer, hear_line, hear_refusal};
}

bool viewer_type(Viewer *viewer, const SDL_Event *event)
{
    Typing typing = chat_type(&viewer->chat, event);
    Session *session = viewer->feed.live;
    if (typing == TYPING_SENT && !(session && session_chat(session, viewer->chat.last_sent))) {
        hear_refusal(viewer, "Not sent: there is no connection.");
    }
    return typing != TYPING_UNUSED;
}

bool viewer_shows_board(const Viewer *viewer)
{
    return viewer->sight.standing.phase == ROUND_OVER ||
           controls_held(&viewer->controls, COMMAND_SCORES);
}

// These return whether there was anything to do.
static bool join_team(Viewer *viewer, uint64_t team)
{
    const Standing *standing = &viewer->sight.standing;
    return team < standing->team_count &&
           session_choose_team(viewer->feed.live, standing->teams[team].name);
}

static bool vote(Viewer *viewer, uint64_t index)
{
    const Company *company = session_company(viewer->feed.live);
    if (index >= company->candidates.count) {
        return false;
    }
    cues_add(&viewer->cues, "click");
    return session_vote(viewer->feed.live, company->candidates.items[index].scene);
}

static bool vote_for_next(Viewer *viewer)
{
    const Company *company = session_company(viewer->feed.live);
    uint32_t next = 0;
    for (uint32_t i = 0; i + 1 < company->candidates.count; i++) {
        next = company->candidates.items[i].is_chosen ? i + 1 : next;
    }
    return vote(viewer, next);
}

static bool click(Viewer *viewer)
{
    Vec2 point = brush_from_pixels(viewer_easel(viewer).screen, viewer->controls.pointer);
    const Target *target = targets_find(&viewer->targets, point);
    if (!target) {
        return false;
    }
    switch (target->kind) {
    case TARGET_TEAM:
        join_team(viewer, target->which);
        break;
    case TARGET_PERSON:
        mutes_toggle(&viewer->chat.mutes, target->which);
        break;
    case TARGET_CANDIDATE:
        vote(viewer, target->which);
        break;
    case TARGET_OPTION:
        viewer_choose(viewer, target->which);
        break;
    case TARGET_KICK:
        session_kick(viewer->feed.live, (PlayerId)target->which);
        break;
    case TARGET_START:
        session_start_room(viewer->feed.live);
        break;
    case TARGET_BOTS:
        session_set_room_bots(viewer->feed.live, (uint32_t)target->which);
        break;
    }
    return true;
}

// A key that is down as the chat opens must not go on steering.
static bool open_chat(Viewer *viewer)
{
    if (!company_has(session_company(viewer->feed.live), FEATURE_CHAT)) {
        return false;
    }
    viewer->controls.held_bindings = 0;
    viewer->running_to_pointer = false;
    viewer->chat.is_open = true;
    return true;
}

static bool press_on_board(Viewer *viewer, Command command)
{
    const uint32_t rows_a_notch = 3;
    Board *board = &viewer->board;
    if (command == COMMAND_WHEEL_UP) {
        board->first_row -= board->first_row < rows_a_notch ? board->first_row : rows_a_notch;
        return true;
    }
    if (command == COMMAND_WHEEL_DOWN) {
        board->first_row += rows_a_notch;
        return true;
    }
    const Member *own = command == COMMAND_NEXT_TEAM ? board_find_own(board) : NULL;
    return own && join_team(viewer, (own->team + 1) % viewer->sight.standing.team_count);
}

bool viewer_press_in_company(Viewer *viewer, Command command)
{
    if (viewer_shows_board(viewer) && press_on_board(viewer, command)) {
        return true;
    }
    if (!viewer->feed.live) {
        return false;
    }
    switch (command) {
    case COMMAND_ENTER:
        return open_chat(viewer);
    case COMMAND_GRAB:
        return click(viewer);
    case COMMAND_NEXT_VOTE:
        return vote_for_next(viewer);
    default:
        return command >= COMMAND_OVERLAY && vote(viewer, command - COMMAND_OVERLAY);
    }
}
