// A connection remembers only the digests of the widgets that its client has. So nothing is queued,
// what arrives is the newest, and a widget that has not changed is named by its place in the list.

#include "replication/screens.h"

#include "base/hash.h"
#include "proto/screen_codec.h"
#include "replication/stream.h"

enum {
    // A script that changes a large table on every tick must leave room for calls and chat.
    SCREEN_BYTES_A_TICK = 1000
};

static const ViewScreen *find_screen(const View *view, PlayerId player)
{
    static const ViewScreen EMPTY;
    uint32_t at = view_screen_index(view, player);
    return at < view->screen_count && view->screens[at].player == player ? &view->screens[at]
                                                                         : &EMPTY;
}

// By id. One of the player's own hides everyone's of that id.
static uint32_t merge(const ViewScreen *shared, const ViewScreen *own,
                      ViewWidget merged[SCREEN_WIDGETS])
{
    uint32_t count = 0;
    for (uint32_t i = 0, j = 0; i < shared->count || j < own->count;) {
        int order = i == shared->count ? 1
                    : j == own->count
                        ? -1
                        : strcmp(shared->widgets[i].widget->id, own->widgets[j].widget->id);
        merged[count++] = order < 0 ? shared->widgets[i] : own->widgets[j];
        i += order <= 0;
        j += order >= 0;
    }
    return count;
}

// As Screen.sources has it.
static uint32_t source_of(const SentScreen *sent, uint64_t digest)
{
    for (uint32_t i = 0; i < sent->digests.count; i++) {
        if (sent->digests.items[i] == digest) {
            return i + 1;
        }
    }
    return 0;
}

static void send_changes(const Turn *turn, const ViewWidget *widgets, uint32_t count)
{
    Connection *connection = turn->connection;
    SentScreen *sent = &connection->screen;
    uint32_t sources[SCREEN_WIDGETS];
    WireWidget *fresh[SCREEN_WIDGETS];
    WireScreen wire = DROVER__V1__SCREEN__INIT;
    wire.n_sources = count;
    wire.sources = sources;
    wire.fresh = fresh;
    bool is_same = count == sent->digests.count;
    for (uint32_t i = 0; i < count; i++) {
        sources[i] = source_of(sent, widgets[i].digest);
        is_same &= sources[i] == i + 1;
        if (sources[i] == 0) {
            fresh[wire.n_fresh++] = codec_write_widget(widgets[i].widget, &turn->scratch->arena);
        }
    }
    if (is_same) {
        return;
    }
    size_t size =
        codec_pack(&SERVER_MESSAGE(SCREEN, .screen = &wire).base, &connection->outgoing_bytes);
    stream_queue(connection, size);
    sent->next_tick = turn->now + (size + SCREEN_BYTES_A_TICK - 1) / SCREEN_BYTES_A_TICK;
    ARRAY_RESIZE(&sent->digests, count);
    for (uint32_t i = 0; i < count; i++) {
        sent->digests.items[i] = widgets[i].digest;
    }
}

void screen_update(const Turn *turn)
{
    Connection *connection = turn->connection;
    SentScreen *sent = &connection->screen;
    if (!(connection->options.features & FEATURE_BIT(FEATURE_WIDGETS))) {
        return;
    }
    const ViewScreen *shared = find_screen(turn->view, NO_PLAYER);
    const ViewScreen *own = find_screen(turn->view, connection->options.player);
    uint64_t digest = hash_combine(shared->digest, own->digest);
    if (digest != sent->digest && turn->now >= sent->next_tick &&
        (stream_has_room(connection) || connection->options.is_recording)) {
        sent->digest = digest;
        ViewWidget widgets[SCREEN_WIDGETS];
        send_changes(turn, widgets, merge(shared, own, widgets));
    }
}
