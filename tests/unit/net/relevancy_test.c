// Which actors a client has, and how they come and go. The stage's cull distance is 5,000.

#include "base/memory.h"
#include "unit/net/play.h"

static void an_actor_enters_at_its_cull_distance_and_leaves_a_twentieth_further(void **state)
{
    Play *play = *state;
    Client *client = play_add_spectator(play);
    const struct {
        float x;
        bool is_seen;
    } steps[] = {{5001, false}, {5000, true},  {5120, true}, {5249, true},
                 {5251, false}, {5120, false}, {5001, false}};
    ActorId id = stage_spawn(play->stage, from_middle(5001, 0));
    for (size_t i = 0; i < sizeof steps / sizeof steps[0]; i++) {
        stage_motion(play->stage, id)->position = from_middle(steps[i].x, 0);
        play_run(play, 1);
        assert_int_equal(client_has(client, id), steps[i].is_seen);
    }
}

static void an_actor_pacing_on_the_boundary_does_not_flicker(void **state)
{
    Play *play = *state;
    Client *client = play_add_spectator(play);
    ActorId id = stage_spawn(play->stage, from_middle(4900, 0));
    for (int i = 0; i < 10; i++) {
        stage_motion(play->stage, id)->velocity.x = i % 2 ? -600 : 600;
        play_run(play, 10);
    }
    assert_int_equal(client_count(client, TOLD_SPAWN, id), 1);
    assert_int_equal(client_count(client, TOLD_DESPAWN, id), 0);
}

static void the_first_rule_that_applies_decides(void **state)
{
    Play *play = *state;
    Stage *stage = play->stage;
    Client *owner = play_add_player(play);
    Client *other = play_add_spectator(play);
    Vec2 far = from_middle(20000, 0);

    ActorId always = stage_spawn(stage, far);
    ViewActor *actor = stage_edit(stage, always);
    actor->always_relevant = actor->owner_only = actor->hidden = true;
    ActorId owned_far = stage_spawn(stage, far);
    stage_set_owner(stage, owned_far, client_player(owner));
    ActorId private = stage_spawn(stage, MIDDLE);
    stage_edit(stage, private)->owner_only = true;
    stage_set_owner(stage, private, client_player(owner));
    stage_attach(stage, private, always, (Vec2){0, 0}, 0);
    ActorId hidden_child = stage_spawn(stage, far);
    stage_edit(stage, hidden_child)->hidden = true;
    stage_attach(stage, hidden_child, always, (Vec2){0, 0}, 0);
    ActorId hidden = stage_spawn(stage, MIDDLE);
    stage_edit(stage, hidden)->hidden = true;
    ActorId child_of_hidden = stage_spawn(stage, MIDDLE);
    stage_attach(stage, child_of_hidden, hidden, (Vec2){0, 0}, 0);
    play_run(play, 1);

    assert_true(client_has(owner, always) && client_has(other, always));
    assert_true(client_has(owner, owned_far) && !client_has(other, owned_far));
    assert_true(client_has(owner, private) && !client_has(other, private));
    assert_true(client_has(other, hidden_child));
    assert_false(client_has(other, hidden) || client_has(other, child_of_hidden));
    assert_true(client_actor(owner, owned_far)->appearance.owned);
    assert_false(client_actor(owner, always)->appearance.owned);
}

static void an_obstacle_is_measured_to_its_bounding_circle(void **state)
{
    Play *play = *state;
    Client *client = play_add_spectator(play);
    ActorId near = stage_spawn(play->stage, from_middle(5990, 0));
    ActorId far = stage_spawn(play->stage, from_middle(0, 6010));
    stage_set_outline(play->stage, near, 4, 1000);
    stage_set_outline(play->stage, far, 4, 1000);
    play_run(play, 1);
    assert_int_equal(replica_outline(client_actor(client, near))->count, 4);
    assert_false(client_has(client, far));
}

static void a_spectator_sees_what_is_near_where_it_looks(void **state)
{
    Play *play = *state;
    ActorId here = stage_spawn(play->stage, MIDDLE);
    ActorId corner = stage_spawn(play->stage, (Vec2){100, 100});
    Client *client = play_add_spectator(play);
    assert_true(client_has(client, here) && !client_has(client, corner));

    session_look_at(client->session, (Vec2){-1e30f, -1e30f});
    play_run(play, 2);
    assert_true(!client_has(client, here) && client_has(client, corner));
    assert_int_equal(play->stage->view.players.count, 0);
}

static void a_client_can_tell_leaving_view_from_ending_and_from_standing_still(void **state)
{
    Play *play = *state;
    ActorId still = stage_spawn(play->stage, MIDDLE);
    ActorId leaver = stage_spawn(play->stage, from_middle(4900, 0));
    ActorId ender = stage_spawn(play->stage, MIDDLE);
    ActorId walker = stage_spawn(play->stage, MIDDLE);
    Client *client = play_add_spectator(play);
    stage_motion(play->stage, leaver)->velocity.x = 600;
    stage_motion(play->stage, walker)->velocity.y = 100;
    stage_despawn(play->stage, ender, END_LIFESPAN);
    play_run(play, 300);

    assert_true(client_has(client, still));
    assert_int_equal(client_count(client, TOLD_DESPAWN, NO_ACTOR), 2);
    assert_int_equal(client_last(client, TOLD_DESPAWN, leaver).detail, DEPARTURE_OUT_OF_VIEW);
    assert_int_equal(client_last(client, TOLD_DESPAWN, ender).detail, DEPARTURE_LIFESPAN);
    assert_near(client_sample(client, walker, (double)play->stage->view.tick).position.y,
                MIDDLE.y + 1000, 12);
}

static void a_slots_next_actor_is_never_taken_for_the_last(void **state)
{
    Play *play = *state;
    ActorId old = stage_spawn(play->stage, MIDDLE);
    stage_set(play->stage, old, "age", value_number(9));
    Client *client = play_add_spectator(play);
    stage_despawn(play->stage, old, END_DESTROYED);
    ActorId new = stage_spawn(play->stage, MIDDLE);
    assert_int_equal(id_slot(new), id_slot(old));
    play_run_losing(play, client);
    play_run(play, 3);

    assert_false(client_has(client, old));
    assert_null(replica_property(client_actor(client, new), "age"));
    assert_int_equal(client_count(client, TOLD_DESPAWN, old), 1);
}

static void an_actor_that_comes_back_before_its_despawn_arrives_spawns_again_whole(void **state)
{
    Play *play = *state;
    ActorId id = stage_spawn(play->stage, MIDDLE);
    stage_set(play->stage, id, "age", value_number(1));
    Client *client = play_add_spectator(play);
    stage_edit(play->stage, id)->hidden = true;
    stage_set(play->stage, id, "age", value_number(2));
    play_run_losing(play, client);
    stage_edit(play->stage, id)->hidden = false;
    play_run(play, 5);

    assert_int_equal(client_count(client, TOLD_SPAWN, id), 2);
    assert_int_equal(client_count(client, TOLD_DESPAWN, id), 1);
    assert_near(client_property(client, id, "age").number, 2, 0);
}

static void a_server_that_has_run_for_ages_works_the_same(void **state)
{
    Play *play = *state;
    Stage *stage = play->stage;
    ActorId rock = stage_spawn(stage, from_middle(100, 200));
    stage_despawn(stage, stage_spawn(stage, MIDDLE), END_DESTROYED);
    play_run(play, 1);
    stage->view.tick = (UINT64_C(1) << 32) - 20;
    stage->actors.items[1].last_generation = UINT32_MAX - 1;
    ActorId sheep = stage_spawn(stage, MIDDLE);
    stage_motion(stage, sheep)->velocity.x = 150;
    stage->actors.items[1].turn_per_s = 90;
    Client *client = play_add_spectator(play);
    for (int i = 0; i < 40; i++) {
        play_run(play, 1);
        double tick = (double)stage->view.tick;
        assert_true(vec2_distance(client_sample(client, sheep, tick).position,
                                  stage_motion(stage, sheep)->position) <= 10);
        assert_true(vec2_equal(client_sample(client, rock, tick).position, from_middle(100, 200)));
    }
}

static void a_crowd_of_like_actors_is_described_once(void **state)
{
    Play *play = *state;
    Client *client = play_add_spectator(play);
    stage_spawn(play->stage, MIDDLE);
    play_run(play, 2);
    uint64_t before = client_bytes(client, CONTENT_SPAWNS);
    for (int i = 0; i < 100; i++) {
        stage_spawn(play->stage, MIDDLE);
    }
    play_run(play, 5);
    // A byte each for the handle, the slot, the generation and the place; and the lists' own tags.
    assert_in_range(client_bytes(client, CONTENT_SPAWNS) - before, 400, 410);
}

static void more_appearances_than_the_palette_holds_all_arrive(void **state)
{
    Play *play = *state;
    for (uint32_t i = 0; i < 100; i++) {
        stage_edit(play->stage, stage_spawn(play->stage, MIDDLE))->colour = 0xFF000000 + i;
    }
    Client *client = play_add_spectator(play);
    for (Slot slot = 0; slot < 100; slot++) {
        assert_int_equal(client_actor(client, view_id(&play->stage->view, slot))->appearance.colour,
                         0xFF000000 + slot);
    }
}

static const Edge NEAR_EDGE = {{50500, 49000}, {50500, 51000}, 0};
static const WallChunk CHUNKS[] = {
    {.bounds = {{0, 0}, {1000, 1000}}},
    {.bounds = {{50000, 49000}, {51000, 51000}}, .edges = &NEAR_EDGE, .edge_count = 1},
};

static void each_wall_chunk_is_sent_once_as_the_viewpoint_nears_it(void **state)
{
    Play *play = *state;
    play->stage->view.walls = CHUNKS;
    play->stage->view.wall_count = 2;
    Client *client = play_add_spectator(play);
    const ReplicaWorld *world = replica_world(client->replica);
    assert_int_equal(world->wall_count, 1);
    assert_memory_equal(world->walls[0].edges, &NEAR_EDGE, sizeof NEAR_EDGE);

    for (int i = 0; i < 4; i++) {
        session_look_at(client->session, i % 2 ? MIDDLE : (Vec2){9000, 9000});
        play_run(play, 3);
        assert_int_equal(world->wall_count, 2);
    }
}

static void a_new_scene_replaces_the_size_and_the_walls(void **state)
{
    Play *play = *state;
    View *view = &play->stage->view;
    view->walls = CHUNKS;
    view->wall_count = 2;
    Client *client = play_add_spectator(play);
    const ReplicaWorld *world = replica_world(client->replica);
    uint32_t serial = world->scene_serial;

    view->scene_serial++;
    view->scene_name = "Yard";
    view->size = (Vec2){2000, 3000};
    view->wall_count = 1;
    view->standing = (Standing){
        .phase = ROUND_PLAYING, .ends = 900, .team_count = 2, .teams = {{"Red", -3}, {"Blue", 7}}};
    play_run(play, 1);
    assert_int_not_equal(world->scene_serial, serial);
    assert_string_equal(world->scene_name, "Yard");
    assert_true(vec2_equal(world->size, view->size));
    assert_true(world->wall_count == 1 && world->walls[0].edge_count == 0);
    assert_true(world->standing.phase == ROUND_PLAYING && world->standing.ends == 900);
    assert_string_equal(world->standing.teams[1].name, "Blue");
    assert_int_equal(world->standing.teams[0].score, -3);
}

static void play_back(void *session, Channel channel, const uint8_t *data, size_t size)
{
    (void)channel;
    session_receive(session, data, size, 0);
}

static void a_recording_holds_all_that_is_not_hidden_and_starts_over_at_a_keyframe(void **state)
{
    Play *play = *state;
    Replication *replication = play->network->players->replication;
    ActorId far = stage_spawn(play->stage, (Vec2){10, 10});
    stage_motion(play->stage, far)->velocity.x = 300;
    stage_set_outline(play->stage, stage_spawn(play->stage, MIDDLE), 1000, 500);
    stage_edit(play->stage, stage_spawn(play->stage, MIDDLE))->hidden = true;

    Session *session = session_create(&(SessionOptions){0}, 0);
    const Replica *replica = session_replica(session);
    ConnectionOptions options =
        replication_default_connection((Carrier){.context = session, .send = play_back});
    options.is_recording = true;
    for (int keyframe = 0; keyframe < 2; keyframe++) {
        Connection *connection = replication_connect(replication, &options);
        play_run(play, 400);
        assert_int_equal(replica_actor_count(replica), 2);
        Sample sample =
            replica_sample(replica, replica_find(replica, far), (double)play->stage->view.tick);
        assert_near(sample.position.x, stage_motion(play->stage, far)->position.x, 10);
        assert_int_equal(replication_status(replication).spectators, 0);
        replication_disconnect(replication, connection, PLAYER_LEAVES);
    }
    session_destroy(session);
}

static void a_crowd_that_joins_at_once_takes_turns_to_look_around(void **state)
{
    Play *play = *state;
    ActorId near = stage_spawn(play->stage, MIDDLE);
    Client *clients[60];
    for (size_t i = 0; i < COUNT_OF(clients); i++) {
        clients[i] = play_connect(play, (JoinOptions){.session.spectator = i % 2});
    }
    uint32_t seeing = 0;
    for (int tick = 0; tick < 5; tick++) {
        play_run(play, 1);
        uint32_t before = seeing;
        seeing = 0;
        for (size_t i = 0; i < COUNT_OF(clients); i++) {
            seeing += client_has(clients[i], near);
        }
        assert_in_range(seeing - before, 0, 32);
        // Once the first player has a herder, so do those who still wait.
        assert_int_equal(session_herder(clients[0]->session) != NULL,
                         session_herder(clients[58]->session) != NULL);
    }
    assert_int_equal(seeing, COUNT_OF(clients));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAY_TEST(a_crowd_that_joins_at_once_takes_turns_to_look_around),
        PLAY_TEST(an_actor_enters_at_its_cull_distance_and_leaves_a_twentieth_further),
        PLAY_TEST(an_actor_pacing_on_the_boundary_does_not_flicker),
        PLAY_TEST(the_first_rule_that_applies_decides),
        PLAY_TEST(an_obstacle_is_measured_to_its_bounding_circle),
        PLAY_TEST(a_spectator_sees_what_is_near_where_it_looks),
        PLAY_TEST(a_client_can_tell_leaving_view_from_ending_and_from_standing_still),
        PLAY_TEST(a_slots_next_actor_is_never_taken_for_the_last),
        PLAY_TEST(an_actor_that_comes_back_before_its_despawn_arrives_spawns_again_whole),
        PLAY_TEST(a_server_that_has_run_for_ages_works_the_same),
        PLAY_TEST(a_crowd_of_like_actors_is_described_once),
        PLAY_TEST(more_appearances_than_the_palette_holds_all_arrive),
        PLAY_TEST(each_wall_chunk_is_sent_once_as_the_viewpoint_nears_it),
        PLAY_TEST(a_new_scene_replaces_the_size_and_the_walls),
        PLAY_TEST(a_recording_holds_all_that_is_not_hidden_and_starts_over_at_a_keyframe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
