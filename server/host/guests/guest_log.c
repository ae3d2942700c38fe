// The lines are rationed, so that a crowd or a flood cannot bury the rest of the log.

#include "host/guests/guest_log.h"

static const struct {
    float burst, per_tick;
} RATIONS[] = {[LOG_TEXT] = {20, 0.05f}, [LOG_JSON] = {2 * LIMIT_CONNECTIONS, 4}};

GuestLog guest_log_make(const Log *log)
{
    return (GuestLog){log, RATIONS[log->format].burst};
}

void guest_log_tick(GuestLog *log)
{
    LogFormat format = log->log->format;
    log->lines_left = float_min(log->lines_left + RATIONS[format].per_tick, RATIONS[format].burst);
}

static void name_guest(const ConnectionStatus *status, char *who, size_t capacity)
{
    if (status->name[0]) {
        snprintf(who, capacity, "%s \"%s\"", status->spectator ? "Spectator" : "Player",
                 status->name);
    } else {
        snprintf(who, capacity, "%s", status->spectator ? "A spectator" : "A player");
    }
}

static void write_line(GuestLog *log, const char *event, const char *verb, const Link *link,
                       const ConnectionStatus *status, Refusal refusal)
{
    if (log->lines_left < 1) {
        return;
    }
    log->lines_left--;
    char address[INET6_ADDRSTRLEN];
    Json fields = {0};
    json_text(&fields, "address", address_spell(link->address, address));
    json_text(&fields, "transport", link->type->name);
    char who[LIMIT_NAME_BYTES + sizeof "Spectator \"\""] = "A client";
    if (status) {
        json_text(&fields, "name", status->name);
        json_boolean(&fields, "spectator", status->spectator);
        name_guest(status, who, sizeof who);
    }
    const char *reason = refusal != REFUSAL_NONE ? REFUSAL_SPELLINGS[refusal].name : NULL;
    if (reason) {
        json_text(&fields, "reason", reason);
    }
    log_event(log->log, LOG_INFO, event, &fields, "%s at %s %s%s%s", who, address, verb,
              reason ? ": " : "", reason ? reason : "");
}

void guest_log_join(GuestLog *log, const Link *link, const ConnectionStatus *status)
{
    write_line(log, "join", "joined", link, status, REFUSAL_NONE);
}

void guest_log_leave(GuestLog *log, const Link *link, const ConnectionStatus *status,
                     Refusal reason, bool said_goodbye)
{
    const char *verb = reason != REFUSAL_NONE ? "was dropped"
                       : said_goodbye         ? "left"
                                              : "was cut off";
    write_line(log, "leave", verb, link, status, reason);
}

void guest_log_refusal(GuestLog *log, const Link *link, Refusal reason)
{
    write_line(log, "refusal", "was refused", link, NULL, reason);
}
