// An action is answered before it happens. So the answer has a number, by which the caller can ask
// what came of it.

#include "ops/admin/api_world.h"

static const double LARGEST_ID = 0x1p53 - 1;

bool api_query_number(ApiCall *call, const char *name, double least, double most, double *number)
{
    const char *text = http_query(call->request, name);
    char *end = NULL;
    *number = text ? strtod(text, &end) : 0;
    return (text && end != text && *end == '\0' && *number >= least && *number <= most) ||
           error_set(&call->error, "give \"%s\" after the ?, as a number from %.16g to %.16g", name,
                     least, most);
}

bool api_check_instance(ApiCall *call)
{
    double instance;
    return !http_query(call->request, "instance") ||
           (api_query_number(call, "instance", 0, UINT32_MAX, &instance) &&
            (instance == room_status(call->room)->instance ||
             error_set(&call->error, "the server has restarted since then")));
}

bool api_post_do(ApiCall *call)
{
    double subject = NO_ACTOR;
    if (!api_check_instance(call) || (http_query(call->request, "actor") &&
                                      !api_query_number(call, "actor", 1, LARGEST_ID, &subject))) {
        return false;
    }
    if (!call->body) {
        return error_set(&call->error, "send an action, such as {\"do\": \"end_round\"}");
    }
    if (!room_add_action(call->room, call->body, (ActorId)subject, &call->error)) {
        return false;
    }
    json_unsigned(call->result, "number", action_queue_newest(room_actions(call->room)));
    return true;
}

bool api_get_action(ApiCall *call)
{
    static const char *const STATES[] = {[ACTION_WAITING] = "waiting",
                                         [ACTION_UNDER_WAY] = "started",
                                         [ACTION_DONE] = "done",
                                         [ACTION_FAILED] = "failed"};
    double number;
    if (!api_check_instance(call) || !api_query_number(call, "number", 1, LARGEST_ID, &number)) {
        return false;
    }
    const QueuedAction *action = action_queue_find(room_actions(call->room), (uint64_t)number);
    if (!action) {
        return error_set(&call->error, "no recent action has that number");
    }
    json_text(call->result, "state", STATES[action->state]);
    json_unsigned(call->result, "actors", action->actors);
    json_fixed(call->result, "seconds", action->seconds, 2);
    json_text(call->result, "failure", action->failure);
    return true;
}

bool api_get_settings(ApiCall *call)
{
    const ViewFlock *flock = &run_view(room_run(call->room))->flock;
    Json *json = call->result;
    json_begin_array(json, "flock");
    for (const FlockNumber *number = FLOCK_NUMBERS; flock->has_members && number->key; number++) {
        json_begin_object(json, NULL);
        json_text(json, "key", number->key);
        json_text(json, "unit", number->unit);
        json_fixed(json, "least", flock_number(&flock->least, number), 4);
        json_fixed(json, "most", flock_number(&flock->most, number), 4);
        json_end_object(json);
    }
    json_end_array(json);
    return true;
}
