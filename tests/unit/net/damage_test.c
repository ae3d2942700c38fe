// Real messages with a few bytes changed, given to each end. Neither may crash, hang, or come to
// hold anything that is not fit to use.

#include "base/text.h"
#include "proto/codec.h"
#include "unit/net/mischief.h"
#include "unit/net/play.h"

static void damage(Lane *lane, Random *random, uint32_t one_in)
{
    for (uint32_t i = 0; i < lane->packets.count; i++) {
        Bytes *bytes = &lane->packets.items[i].bytes;
        for (bool again = random_below(random, one_in) == 0; again && bytes->count > 0;
             again = random_below(random, 2)) {
            uint8_t *byte = &bytes->items[random_below(random, bytes->count)];
            *byte = random_below(random, 2) ? *byte ^ 1 << random_below(random, 8)
                                            : (uint8_t)random_next(random);
        }
    }
}

static void assert_fit_to_use(const Replica *replica)
{
    double tick = (double)replica_world(replica)->tick;
    for (uint32_t i = 0; i < replica_actor_count(replica); i++) {
        const ReplicaActor *actor = replica_actor(replica, i);
        Sample sample = replica_sample_smooth(replica, actor, tick - 2.5);
        assert_true(isfinite(sample.position.x + sample.position.y + sample.heading));
        assert_true(actor->appearance.radius >= 0);
        assert_ptr_equal(replica_find(replica, actor->id), actor);
        uint32_t count;
        const Property *properties = replica_properties(actor, &count);
        for (uint32_t j = 0; j < count; j++) {
            Value value = properties[j].value;
            assert_true(text_is_utf8(properties[j].name, strlen(properties[j].name)));
            assert_true(value.type != VALUE_TEXT || text_is_utf8(value.text, strlen(value.text)));
            assert_true(value.type != VALUE_NUMBER || isfinite(value.number));
        }
    }
}

// Returns how many clients ended. Each that does is replaced.
static uint32_t run_damaged(Play *play, bool toward_client)
{
    Random random = random_stream(9, toward_client);
    play->stage->view.size = (Vec2){9000, 9000};
    play->stage->start = (Vec2){4500, 4500};
    Mischief mischief = mischief_begin(play->stage, 9);
    Client *bystander = play_add_player(play);
    Client *clients[8] = {0};
    uint32_t ended = 0;
    for (int tick = 0; tick < 1500; tick++) {
        for (int i = 0; i < 8; i++) {
            if (!clients[i] || session_status(clients[i]->session)->state == SESSION_ENDED ||
                !clients[i]->link->client) {
                if (clients[i]) {
                    ended++;
                    clients[i]->link->is_closing = clients[i]->link->is_frozen = true;
                }
                clients[i] =
                    play_connect(play, (JoinOptions){.session = {.name = "Zoë", .spectator = i % 2},
                                                     .conditions.latency_s = 0.01});
            }
            const ReplicaActor *herder = session_herder(clients[i]->session);
            if (herder) {
                session_call(clients[i]->session,
                             &(Call){herder->id, "say", (Value[]){value_text("é")}, 1, tick % 2});
            }
            damage(toward_client ? &clients[i]->link->down : &clients[i]->link->up, &random, 10);
        }
        mischief_make(&mischief);
        play_run(play, 1);
        assert_fit_to_use(clients[tick % 8]->replica);
    }
    assert_int_equal(session_status(bystander->session)->state, SESSION_JOINED);
    return ended;
}

static void a_client_survives_damaged_messages(void **state)
{
    assert_true(run_damaged(*state, true) > 50);
}

static void a_server_survives_damaged_messages_and_others_play_on(void **state)
{
    assert_true(run_damaged(*state, false) > 50);
}

static void a_server_cannot_pile_actors_into_one_slot(void **state)
{
    Play *play = *state;
    stage_spawn(play->stage, MIDDLE);
    Client *client = play_add_spectator(play);
    uint32_t spawns[100][4];
    for (uint32_t i = 0; i < 100; i++) {
        memcpy(spawns[i], (uint32_t[]){10 + i, 77, 1 + i, 0}, sizeof spawns[i]);
    }
    WireFrame frame = DROVER__V1__FRAME__INIT;
    frame.sequence = frame.tick = 1000;
    frame.n_spawns = sizeof spawns / sizeof(uint32_t);
    frame.spawns = spawns[0];
    Bytes packed = {0};
    codec_pack(&SERVER_MESSAGE(FRAME, .frame = &frame).base, &packed);
    session_receive(client->session, packed.items, packed.count, play->network->now_s);
    ARRAY_FREE(&packed);

    assert_int_equal(replica_actor_count(client->replica), 1 + 8);
    for (uint32_t generation = 1; generation <= 100; generation++) {
        assert_int_equal(client_has(client, id_make(77, generation)), generation > 92);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAY_TEST(a_server_cannot_pile_actors_into_one_slot),
        PLAY_TEST(a_client_survives_damaged_messages),
        PLAY_TEST(a_server_survives_damaged_messages_and_others_play_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
