// Opens a room on a server that offers paddock and derby, has a friend join it, and leads it.

#include <drover.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(holds) ((holds) ? (void)0 : (fprintf(stderr, "line %d\n", __LINE__), exit(1)))
// The test's own patience ends a wait that would never end.
#define UNTIL(holds)                                                                               \
    while (!(holds)) {                                                                             \
        drover_update(leader, 0.01);                                                               \
        drover_update(guest, 0.01);                                                                \
        CHECK(!drover_end_reason(leader));                                                         \
    }

static DroverRoom room_of(const DroverClient *client)
{
    DroverRoom room;
    return drover_get_room(client, &room, sizeof room) ? room
                                                       : (DroverRoom){.code = "", .scene = ""};
}

static uint32_t player_of(const DroverClient *client)
{
    DroverMember member;
    for (size_t i = 0; drover_get_member(client, i, &member, sizeof member) && !member.you; i++) {
    }
    return member.player;
}

static DroverClient *arrive(const char *address, DroverOptions options)
{
    DroverClient *client = drover_connect(address, &options, sizeof options);
    while (drover_update(client, 0.05) == DROVER_CONNECTING) {
    }
    return client;
}

static void expect_refusal(const char *address, DroverOptions options, const char *reason)
{
    DroverClient *client = arrive(address, options);
    CHECK(drover_end_reason(client) && strcmp(drover_end_reason(client), reason) == 0);
    CHECK(!drover_start_room(client) && !room_of(client).code[0]);
    drover_close(client);
}

int main(int argc, char **argv)
{
    const char *address = argv[argc - 1];
    expect_refusal(address, (DroverOptions){.room = "BBBBBB"}, "no_such_room");
    expect_refusal(address, (DroverOptions){.open_scene = "moon"}, "unknown_scene");
    expect_refusal(address, (DroverOptions){.open_scene = "", .open_bots = 17}, "bad_options");

    DroverClient *leader = arrive(
        address, (DroverOptions){.open_scene = "derby", .open_bots = 1, .open_warm_up = true});
    DroverRoom room = room_of(leader);
    CHECK(strlen(room.code) == 6 && strcmp(room.scene, "derby") == 0);
    CHECK(room.you_lead && room.warm_up && !room.listed && room.bots == 1);
    char link[128];
    snprintf(link, sizeof link, "http://%s/?room=%s", address, room.code);
    DroverClient *guest = arrive(link, (DroverOptions){.name = "Bo"});
    CHECK(strcmp(room_of(guest).code, room_of(leader).code) == 0 && !room_of(guest).you_lead);
    CHECK(!drover_start_room(guest) && !drover_kick(guest, room.leader));

    CHECK(!drover_set_room_bots(leader, 17) && !drover_set_room_scene(leader, NULL));
    CHECK(drover_set_room_bots(leader, 2) && drover_set_room_scene(leader, "paddock"));
    CHECK(drover_start_room(leader));
    UNTIL(!room_of(guest).warm_up && room_of(guest).bots == 2 &&
          strcmp(room_of(guest).scene, "paddock") == 0);

    // There is no space for another room, so it must come back to this one.
    drover_reconnect(leader);
    UNTIL(room_of(leader).you_lead && player_of(leader) && player_of(guest));
    CHECK(drover_kick(leader, player_of(guest)));
    UNTIL(drover_end_reason(guest));
    CHECK(strcmp(drover_end_reason(guest), "kicked") == 0);
    drover_close(guest);
    drover_close(leader);
    return 0;
}
