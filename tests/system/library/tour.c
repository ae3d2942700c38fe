// Uses all of the installed drover.h against a server that hosts yard.yaml for two.

#include <drover.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define CHECK(condition) check((condition), #condition, __LINE__)

// Updates a client until the condition holds.
#define AWAIT(client, condition)                                                                   \
    for (time_t start = time(NULL); !(condition);) {                                               \
        check(drover_update((client), 0.05) != DROVER_ENDED && time(NULL) - start < 60,            \
              #condition, __LINE__);                                                               \
    }

typedef struct Heard {
    DroverId crate, lamp, moth, far, ledger;
    int changes[DROVER_TELEPORTED + 1];
    int ledger_changes;
    char moth_left[32], far_left[32], said[32];
    char line[64];
    uint64_t speaker;
    bool was_refused;
    DroverId echoed_by;
    int echoes; // a bit for the number that each brought
} Heard;

static void check(bool holds, const char *what, int line)
{
    if (!holds) {
        fprintf(stderr, "tour.c:%d: failed: %s\n", line, what);
        exit(1);
    }
}

static bool has(DroverClient *client, DroverId id, const char *property)
{
    DroverValue value;
    return drover_get_property(client, id, property, &value);
}

static DroverWorld world_of(const DroverClient *client)
{
    DroverWorld world;
    drover_get_world(client, &world, sizeof world);
    return world;
}

static DroverActor actor_of(const DroverClient *client, DroverId id)
{
    DroverActor actor;
    drover_get_actor(client, id, &actor, sizeof actor);
    return actor;
}

static void on_spawn(DroverClient *client, DroverId id, void *user)
{
    Heard *heard = user;
    heard->crate = has(client, id, "weight") ? id : heard->crate;
    heard->lamp = has(client, id, "lamp") ? id : heard->lamp;
    heard->moth = has(client, id, "moth") ? id : heard->moth;
    heard->ledger = has(client, id, "line1") ? id : heard->ledger;
    heard->far = has(client, id, "far") ? id : heard->far;
}

static void on_despawn(DroverClient *client, DroverId id, const char *reason, void *user)
{
    Heard *heard = user;
    if (has(client, id, "moth") || has(client, id, "far")) {
        snprintf(id == heard->moth ? heard->moth_left : heard->far_left, 32, "%s", reason);
    }
}

static void on_change(DroverClient *client, DroverId id, DroverChange change, const char *property,
                      void *user)
{
    Heard *heard = user;
    CHECK((change == DROVER_CHANGED_PROPERTY) == (property != NULL));
    if (id == (change == DROVER_CHANGED_PARENT ? heard->lamp : heard->crate)) {
        CHECK(!property || strcmp(property, "weight") == 0);
        heard->changes[change]++;
    } else if (property && has(client, id, "line1")) {
        CHECK(strcmp(property, "line64") == 0 && actor_of(client, id).property_count > 64);
        heard->ledger_changes++;
    }
}

static void on_call(DroverClient *client, DroverId id, const char *name,
                    const DroverValue *arguments, size_t argument_count, void *user)
{
    (void)client;
    Heard *heard = user;
    if (strcmp(name, "say") == 0) {
        CHECK(id == 0 && argument_count == 1 && arguments[0].type == DROVER_TEXT);
        snprintf(heard->said, sizeof heard->said, "%s", arguments[0].text);
    } else {
        CHECK(strcmp(name, "echo") == 0 && argument_count == 3);
        CHECK(arguments[1].type == DROVER_BOOLEAN && arguments[1].boolean);
        CHECK(arguments[2].type == DROVER_TEXT && strcmp(arguments[2].text, "bää") == 0);
        heard->echoed_by = id;
        heard->echoes |= 1 << (int)arguments[0].number;
    }
}

static void check_crate(DroverClient *client, DroverId id)
{
    DroverActor crate = actor_of(client, id);
    CHECK(strcmp(crate.kind, "crate") == 0 && strcmp(crate.look, "rock") == 0);
    CHECK(crate.colour == 0xFF102030 && crate.radius == 40 && !crate.owned && !crate.parent);
    CHECK(hypotf(crate.pose.x - 1000, crate.pose.y - 3000) <= 2);

    DroverValue value;
    CHECK(drover_get_property(client, id, "weight", &value) && value.number == 2.5);
    CHECK(drover_get_property(client, id, "label", &value) && strcmp(value.text, "Åsa") == 0);
    CHECK(drover_get_property(client, id, "full", &value) && value.type == DROVER_BOOLEAN);
    CHECK(value.boolean && !drover_get_property(client, id, "nothing", &value) && !value.boolean);
    CHECK(crate.property_count == 3 && !drover_property_name(client, id, 3));
    CHECK(has(client, id, drover_property_name(client, id, 2)));
}

static void check_world(DroverClient *client)
{
    DroverWorld world = world_of(client);
    CHECK(strcmp(world.scene, "Yard") == 0 && world.width == 20000 && world.height == 4000);
    CHECK(world.team_count == 2 && world.seconds_left > 800 && world.seconds_left <= 1000);
    CHECK(drover_actor_at(client, world.actor_count) == 0);

    size_t fences = 0;
    DroverOutline outline;
    for (size_t i = 0; i < world.actor_count; i++) {
        if (drover_get_outline(client, drover_actor_at(client, i), &outline, sizeof outline)) {
            CHECK(outline.point_count == 6 && outline.thickness > 0 && outline.xy[1] == -400);
            fences++;
        }
    }
    CHECK(fences == 1 && world.wall_count == 1);
    CHECK(drover_get_wall(client, 0, &outline, sizeof outline) && outline.point_count == 4);
    CHECK(fabsf(outline.xy[0] - 9000) == 1000 && fabsf(outline.xy[1] - 1000) == 1000);
    CHECK(!drover_get_wall(client, 1, &outline, sizeof outline) && !outline.xy);
}

// As programs built with an earlier and a later header would ask.
static void check_other_sizes(DroverClient *client, DroverId id)
{
    struct {
        DroverActor actor;
        int later_field;
    } larger = {.actor.radius = -1, .later_field = -1};
    CHECK(drover_get_actor(client, id, &larger.actor, offsetof(DroverActor, radius)));
    CHECK(larger.actor.id == id && larger.actor.radius == -1);
    CHECK(drover_get_actor(client, id, &larger.actor, sizeof larger) && larger.later_field == 0);
}

static void check_refused_calls(DroverClient *client, DroverId mine, DroverId other)
{
    DroverValue nine[9] = {{.type = DROVER_NUMBER}};
    DroverValue no_number = {DROVER_NUMBER, .number = NAN}, no_text = {DROVER_TEXT, .text = NULL};
    DroverValue bad_text = {DROVER_TEXT, .text = "\xFF"};
    CHECK(drover_call(client, mine, "hello", nine, 8, true));
    CHECK(!drover_call(client, mine, "hello", nine, 9, true));
    CHECK(!drover_call(client, other, "hello", NULL, 0, true));
    CHECK(!drover_call(client, mine, NULL, NULL, 0, true));
    CHECK(!drover_call(client, mine, "hello", &no_number, 1, true));
    CHECK(!drover_call(client, mine, "hello", &no_text, 1, true));
    CHECK(!drover_call(client, mine, "hello", &bad_text, 1, false));
}

static int32_t blue_score(const DroverClient *client)
{
    const char *name;
    int32_t score;
    CHECK(!drover_get_team(client, 2, &name, &score));
    CHECK(drover_get_team(client, 1, &name, &score) && strcmp(name, "blue") == 0);
    return score;
}

static void play(DroverClient *client, Heard *heard)
{
    AWAIT(client, heard->crate && heard->lamp && heard->moth && heard->ledger &&
                      world_of(client).herder && world_of(client).phase == DROVER_PLAYING &&
                      world_of(client).wall_count);
    DroverId herder = world_of(client).herder;
    DroverValue team;
    CHECK(drover_get_property(client, herder, "herder.team", &team) && team.number == 1);
    CHECK(actor_of(client, herder).owned && !heard->far);
    check_crate(client, heard->crate);
    check_world(client);
    check_other_sizes(client, heard->crate);
    check_refused_calls(client, herder, heard->crate);

    drover_steer(client, 1e30f, 0);
    drover_steer(client, NAN, 0);
    AWAIT(client, heard->moth_left[0] && heard->said[0] && blue_score(client) == 3);
    drover_steer(client, 0, 0);
    CHECK(strcmp(heard->moth_left, "destroyed") == 0 && !actor_of(client, heard->moth).id);
    CHECK(strcmp(heard->said, "Well done") == 0 && actor_of(client, herder).pose.x > 1500);
    AWAIT(client, heard->changes[DROVER_CHANGED_PROPERTY] == 1 &&
                      heard->changes[DROVER_CHANGED_APPEARANCE] == 1 &&
                      heard->changes[DROVER_CHANGED_PARENT] == 1 &&
                      heard->changes[DROVER_TELEPORTED] == 1 && heard->ledger_changes == 1);
    CHECK(actor_of(client, heard->lamp).parent == heard->crate);
    DroverPose lamp;
    CHECK(!drover_get_pose(client, heard->moth, 0, &lamp) &&
          !drover_get_pose(client, heard->lamp, NAN, &lamp));
    CHECK(drover_get_pose(client, heard->lamp, (double)world_of(client).tick, &lamp));
    CHECK(hypotf(lamp.x - 1500, lamp.y - 3100) <= 2);
}

static void watch(DroverClient *client, Heard *heard)
{
    drover_look_at(client, 19000, 2500);
    AWAIT(client, heard->far);
    CHECK(!heard->crate && !world_of(client).herder);
    drover_look_at(client, 1000, 2500);
    AWAIT(client, heard->crate && heard->far_left[0]);
    CHECK(strcmp(heard->far_left, "out_of_view") == 0);
}

static bool hear(DroverClient *client, const Heard *heard, int echo)
{
    CHECK(drover_update(client, 0) == DROVER_JOINED);
    return heard->echoes >> echo & 1;
}

// The last is for all, so once the spectator has that it has all that it will get.
static void call_every_way(DroverClient *player, Heard *played, DroverClient *spectator,
                           Heard *watched)
{
    const char *const names[] = {"hastily_to_owner", "to_owner", "hastily_to_all", "to_all"};
    DroverId herder = world_of(player).herder;
    drover_look_at(spectator, actor_of(player, herder).pose.x, 1000);
    AWAIT(player, !hear(spectator, watched, 0) && actor_of(spectator, herder).id);
    for (int i = 0; i < 4; i++) {
        DroverValue arguments[] = {{DROVER_NUMBER, .number = i},
                                   {DROVER_BOOLEAN, .boolean = true},
                                   {DROVER_TEXT, .text = "bää"}};
        CHECK(drover_call(player, herder, names[i], arguments, 3, i % 2));
        AWAIT(player, hear(player, played, i) && (hear(spectator, watched, i) || i < 2));
    }
    CHECK(played->echoes == 0xF && watched->echoes == 0xC && watched->echoed_by == herder);
}

static void on_chat(DroverClient *client, const DroverChat *chat, void *user)
{
    Heard *heard = user;
    (void)client;
    heard->was_refused |= chat->refused;
    if (!chat->refused) {
        snprintf(heard->line, sizeof heard->line, "%s: %s", chat->name, chat->text);
        heard->speaker = chat->person;
    }
}

// The one who is a player, or a spectator. It is zeroed until there is one.
static DroverMember member_of(const DroverClient *client, bool plays)
{
    DroverMember member;
    for (size_t i = 0; drover_get_member(client, i, &member, sizeof member); i++) {
        if ((member.player != 0) == plays) {
            break;
        }
    }
    return member;
}

static void keep_company(DroverClient *player, Heard *played, DroverClient *spectator)
{
    CHECK(drover_chat(spectator, "bää") && !drover_chat(spectator, NULL));
    AWAIT(player, drover_update(spectator, 0) && played->speaker && member_of(player, false).name);
    CHECK(strcmp(played->line, "Spectator: bää") == 0);
    CHECK(played->speaker == member_of(player, false).person && !member_of(player, false).you);
    AWAIT(player, drover_chat(player, "baa") && played->was_refused);

    CHECK(member_of(player, true).you && member_of(player, true).team == 1);
    CHECK(drover_choose_team(player, "RED") && !drover_choose_team(spectator, "red"));
    AWAIT(player, drover_update(spectator, 0) && member_of(spectator, true).team == 0);

    DroverCandidate candidate;
    CHECK(!drover_get_candidate(player, 0, &candidate, sizeof candidate));
    CHECK(!drover_vote(player, "derby"));
    AWAIT(player, drover_call(player, world_of(player).herder, "finish", NULL, 0, true) &&
                      drover_get_candidate(player, 1, &candidate, sizeof candidate));
    CHECK(strcmp(candidate.scene, "derby") == 0 && !candidate.leading);
    CHECK(drover_vote(player, "derby") && !drover_vote(player, "maze"));
    AWAIT(player, drover_get_candidate(player, 1, &candidate, sizeof candidate) && candidate.votes);
    CHECK(candidate.chosen && candidate.leading);
}

static void come_back(DroverClient *client, Heard *heard)
{
    DroverId herder = world_of(client).herder;
    heard->crate = 0;
    drover_reconnect(client);
    CHECK(!actor_of(client, herder).id && !world_of(client).wall_count);
    AWAIT(client, heard->crate && world_of(client).herder && world_of(client).wall_count == 1);
    CHECK(world_of(client).herder == herder);
}

static void check_ending(DroverClient *client, const char *reason, const char *words)
{
    while (drover_update(client, 0.05) == DROVER_CONNECTING) {
    }
    CHECK(drover_end_reason(client) && strcmp(drover_end_reason(client), reason) == 0);
    CHECK(strstr(drover_end_message(client), words) != NULL);
    CHECK(!world_of(client).scene && !drover_actor_at(client, 0));
    drover_close(client);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2 && strchr(drover_version(), '.'));
    Heard played = {0}, watched = {0};
    check_ending(drover_connect(argv[1], NULL, 0), "password_needed", "password");
    DroverOptions options = {.team = "blue",
                             .password = "that'll do",
                             .user = &played,
                             .on_spawn = on_spawn,
                             .on_despawn = on_despawn,
                             .on_change = on_change,
                             .on_call = on_call,
                             .on_chat = on_chat};
    DroverClient *player = drover_connect(argv[1], &options, sizeof options);
    CHECK(!drover_end_reason(player) && !drover_end_message(player));
    play(player, &played);

    options.spectator = true;
    options.user = &watched;
    DroverClient *spectator = drover_connect(argv[1], &options, sizeof options);
    watch(spectator, &watched);
    call_every_way(player, &played, spectator, &watched);
    come_back(player, &played);
    keep_company(player, &played, spectator);

    check_ending(drover_connect(argv[1], &options, sizeof options), "full", "is full");
    check_ending(drover_connect("127.0.0.1:port", NULL, 0), "bad_address", "65535");
    drover_close(spectator);
    drover_close(player);
    drover_close(NULL);
    return 0;
}
