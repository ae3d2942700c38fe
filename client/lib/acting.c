// Steering and calls.

#include "base/memory.h"
#include "convert.h"

void drover_steer(DroverClient *client, float x, float y)
{
    GUARD_OR_RETURN(client, );
    if (isfinite(x) && isfinite(y)) {
        float longest = fmaxf(1, fmaxf(fabsf(x), fabsf(y))); // so that the length cannot overflow
        client->steer = steer_from_vector((Vec2){x / longest, y / longest});
    }
}

void drover_look_at(DroverClient *client, float x, float y)
{
    GUARD_OR_RETURN(client, );
    if (client->inner && isfinite(x) && isfinite(y)) {
        client_look_at(client->inner, (Vec2){x, y});
    }
}

static bool take_value(DroverValue given, Value *value)
{
    *value = given.type == DROVER_TEXT      ? value_text(given.text)
             : given.type == DROVER_BOOLEAN ? value_boolean(given.boolean)
                                            : value_number(given.number);
    return given.type == DROVER_NUMBER || given.type == DROVER_BOOLEAN ||
           (given.type == DROVER_TEXT && given.text);
}

bool drover_call(DroverClient *client, DroverId id, const char *name, const DroverValue *arguments,
                 size_t argument_count, bool reliable)
{
    GUARD_OR_RETURN(client, false);
    Value values[LIMIT_CALL_ARGUMENTS];
    if (!session_of(client) || client_ending(client->inner) || !name ||
        argument_count > COUNT_OF(values)) {
        return false;
    }
    for (size_t i = 0; i < argument_count; i++) {
        if (!take_value(arguments[i], &values[i])) {
            return false;
        }
    }
    return session_call(session_of(client),
                        &(Call){id, name, values, (uint32_t)argument_count, reliable});
}
