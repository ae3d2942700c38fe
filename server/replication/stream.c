#include "replication/stream.h"

#include "base/text.h"
#include "proto/art_codec.h"
#include "proto/screen_codec.h"

enum {
    // Walls and parcels wait while this much is on its way, so calls are not stuck behind them.
    WINDOW_BYTES = 64 << 10
};

// Chunks are sent out to the default cull distance, and a little further so that the viewpoint can
// move some way before it is worth searching again.
static const float WALL_SIGHT_CM = 15000;
static const float WALL_SLACK_CM = 1000;

void stream_queue(Connection *connection, size_t size)
{
    ARRAY_PUSH(&connection->outgoing, (Outgoing){CHANNEL_RELIABLE, size});
    connection->in_flight.stream_sent += size;
    connection->budget.stream_credit -= (double)size;
}

void stream_send(Connection *connection, const WireServerMessage *message)
{
    stream_queue(connection, codec_pack(&message->base, &connection->outgoing_bytes));
}

size_t stream_send_behind_frames(Connection *connection, const WireServerMessage *message)
{
    size_t size = codec_pack(&message->base, &connection->outgoing_bytes);
    ARRAY_PUSH(&connection->outgoing, (Outgoing){CHANNEL_RELIABLE, size});
    connection->in_flight.stream_sent += size;
    connection->budget.frame_credit -= (double)size;
    return size;
}

bool stream_has_room(const Connection *connection)
{
    return connection->budget.stream_credit > 0 &&
           connection->in_flight.stream_sent - connection->in_flight.stream_received < WINDOW_BYTES;
}

void stream_prepare(Broadcast *broadcast, const Standing *standing, bool is_paused, Bytes *packed)
{
    WireTeam teams[LIMIT_TEAMS];
    WireTeam *team_list[LIMIT_TEAMS];
    for (uint32_t i = 0; i < standing->team_count; i++) {
        drover__v1__team__init(&teams[i]);
        teams[i].name = (char *)standing->teams[i].name;
        teams[i].score = standing->teams[i].score;
        team_list[i] = &teams[i];
    }
    WireStanding wire = DROVER__V1__STANDING__INIT;
    wire.phase = (Drover__V1__RoundPhase)standing->phase;
    wire.round = standing->round;
    wire.started = standing->started;
    wire.ends = standing->ends;
    wire.flock = standing->flock;
    wire.penned = standing->penned;
    wire.goal = standing->goal;
    wire.n_teams = standing->team_count;
    wire.teams = team_list;
    wire.result = (char *)standing->result.text;
    wire.outcome = (Drover__V1__Outcome)standing->result.outcome;
    wire.winner = standing->result.winner;
    wire.paused = broadcast->is_paused = is_paused;

    Bytes *last = &broadcast->standing;
    packed->count = 0;
    codec_pack(&SERVER_MESSAGE(STANDING, .standing = &wire).base, packed);
    if (packed->count != last->count || memcmp(packed->items, last->items, last->count) != 0) {
        last->count = 0;
        bytes_append(last, packed->items, packed->count);
        broadcast->standing_serial++;
    }
}

static bool is_art_stale(const Turn *turn)
{
    const Download *download = &turn->connection->download;
    bool gets_art = connection_gets_art(turn->connection, &turn->view->art);
    return gets_art != download->knows_art ||
           (gets_art && download->art_digest != turn->view->art_digest);
}

static void send_scene(const Turn *turn)
{
    Connection *connection = turn->connection;
    const View *view = turn->view;
    WireScene scene = DROVER__V1__SCENE__INIT;
    // A scene may be named after its file, and a file's name can be any bytes.
    bool has_name = view->scene_name && text_is_utf8_within(view->scene_name, LIMIT_TEXT_BYTES);
    scene.name = (char *)(has_name ? view->scene_name : "");
    scene.width = view->size.x;
    scene.height = view->size.y;
    if (view->controls.is_declared) {
        scene.controls = codec_write_controls(&view->controls, &turn->scratch->arena);
    }
    bool gets_art = connection_gets_art(connection, &view->art);
    if (gets_art) {
        scene.art = codec_write_art(&view->art, &turn->scratch->arena);
    }
    if (is_art_stale(turn)) {
        connection->download = (Download){.knows_art = gets_art, .art_digest = view->art_digest};
    }
    stream_send(connection, &SERVER_MESSAGE(SCENE, .scene = &scene));
    connection->has_scene = true;
    connection->can_use = view->controls.can_use;
    connection->scene_serial = view->scene_serial;
    connection->walls.sent.count = connection->walls.waiting.count = 0;
    connection->walls.have_looked = false;
    ARRAY_RESIZE(&connection->walls.sent, (view->wall_count + 63) / 64);
}

static float distance_to_chunk(const Turn *turn, uint32_t chunk)
{
    Vec2 viewpoint = turn->connection->viewpoint;
    return vec2_distance(viewpoint, box_clamp(turn->view->walls[chunk].bounds, viewpoint));
}

static int compare_farthest_first(const void *a, const void *b, void *turn)
{
    float first = distance_to_chunk(turn, *(const uint32_t *)a);
    float second = distance_to_chunk(turn, *(const uint32_t *)b);
    return (first < second) - (first > second);
}

static void look_for_walls(const Turn *turn)
{
    Walls *walls = &turn->connection->walls;
    walls->have_looked = true;
    walls->looked_from = turn->connection->viewpoint;
    walls->waiting.count = 0;
    for (uint32_t chunk = 0; chunk < turn->view->wall_count; chunk++) {
        if (!(walls->sent.items[chunk / 64] >> chunk % 64 & 1) &&
            (turn->connection->options.is_recording ||
             distance_to_chunk(turn, chunk) <= WALL_SIGHT_CM + WALL_SLACK_CM)) {
            ARRAY_PUSH(&walls->waiting, chunk);
        }
    }
    if (walls->waiting.count > 1) {
        qsort_r(walls->waiting.items, walls->waiting.count, sizeof(uint32_t),
                compare_farthest_first, (void *)turn);
    }
}

static void send_chunk(const Turn *turn, const WallChunk *chunk)
{
    _Static_assert(sizeof(Edge) == 5 * sizeof(float), "edges go on the wire as five floats");
    Arena *arena = &turn->scratch->arena;
    WireWallChunk wire = DROVER__V1__WALL_CHUNK__INIT;
    wire.left = chunk->bounds.min.x;
    wire.top = chunk->bounds.min.y;
    wire.right = chunk->bounds.max.x;
    wire.bottom = chunk->bounds.max.y;
    wire.n_solids = chunk->solid_count;
    wire.solids = ARENA_NEW(arena, WireOutline *, chunk->solid_count);
    for (uint32_t i = 0; i < chunk->solid_count; i++) {
        wire.solids[i] = codec_write_outline(&chunk->solids[i], arena);
    }
    wire.n_edges = 5 * (size_t)chunk->edge_count;
    wire.edges = (float *)chunk->edges;
    stream_send(turn->connection, &SERVER_MESSAGE(WALL_CHUNK, .wall_chunk = &wire));
}

void stream_update(const Turn *turn)
{
    Connection *connection = turn->connection;
    if (!connection->has_scene || connection->scene_serial != turn->view->scene_serial ||
        connection->can_use != turn->view->controls.can_use || is_art_stale(turn)) {
        send_scene(turn);
    }
    // It is sent whole, so while there is no room only the newest need wait.
    const Bytes *standing = &turn->broadcast->standing;
    if (connection->standing_serial != turn->broadcast->standing_serial &&
        stream_has_room(connection)) {
        connection->standing_serial = turn->broadcast->standing_serial;
        bytes_append(&connection->outgoing_bytes, standing->items, standing->count);
        stream_queue(connection, standing->count);
    }

    Walls *walls = &connection->walls;
    if (connection->has_viewpoint &&
        (!walls->have_looked ||
         vec2_distance(walls->looked_from, connection->viewpoint) > WALL_SLACK_CM)) {
        look_for_walls(turn);
    }
    while (walls->waiting.count > 0 &&
           (stream_has_room(connection) || turn->connection->options.is_recording)) {
        uint32_t chunk = walls->waiting.items[--walls->waiting.count];
        walls->sent.items[chunk / 64] |= UINT64_C(1) << chunk % 64;
        send_chunk(turn, &turn->view->walls[chunk]);
    }
}
