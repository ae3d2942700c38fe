// What a server tells a load test.

#include "replication/probes.h"

#include "drover/v1/probe.pb-c.h"
#include "unit/net/play.h"

typedef struct Auditor {
    Client *client;
    uint32_t replies;
    ARRAY(ActorId) certain, marginal;
} Auditor;

static void hear(Auditor *auditor, const Bytes *packet)
{
    Arena arena = {0};
    const WireServerMessage *message =
        codec_unpack(&drover__v1__server_message__descriptor, packet->items, packet->count, &arena);
    if (message->body_case == DROVER__V1__SERVER_MESSAGE__BODY_PROBE) {
        const Drover__V1__ProbeReply *reply = codec_unpack(
            &drover__v1__probe_reply__descriptor, message->probe.data, message->probe.len, &arena);
        auditor->replies++;
        for (size_t i = 0; i < reply->truth->n_ids; i++) {
            __typeof__(auditor->certain) *list =
                reply->truth->marginal[i] ? &auditor->marginal : &auditor->certain;
            ARRAY_PUSH(list, reply->truth->ids[i]);
        }
    }
    arena_free(&arena);
}

static void take_replies(Auditor *auditor)
{
    const Lane *down = &auditor->client->link->down;
    for (uint32_t i = 0; i < down->packets.count; i++) {
        hear(auditor, &down->packets.items[i].bytes);
    }
}

static void ask_for_the_truth(Probes *probes, const Auditor *auditor)
{
    Drover__V1__TruthRequest truth = DROVER__V1__TRUTH_REQUEST__INIT;
    Drover__V1__ProbeRequest request = DROVER__V1__PROBE_REQUEST__INIT;
    request.body_case = DROVER__V1__PROBE_REQUEST__BODY_TRUTH;
    request.truth = &truth;
    uint8_t data[16];
    probes_receive(probes, auditor->client->link->connection, data,
                   drover__v1__probe_request__pack(&request, data));
}

static void allow_audits(Play *play)
{
    play_use_options(play, &(NetworkOptions){.audit = true});
}

static Auditor add_auditor(Play *play, bool spectator)
{
    Client *client =
        play_connect(play, (JoinOptions){.session = {.audit = true, .spectator = spectator}});
    play_run(play, 4);
    return (Auditor){.client = client};
}

static void close_auditor(Auditor *auditor)
{
    ARRAY_FREE(&auditor->certain);
    ARRAY_FREE(&auditor->marginal);
}

static ActorId spawn_seen_within_1000(Play *play, float x)
{
    ActorId id = stage_spawn(play->stage, from_middle(x, 0));
    stage_edit(play->stage, id)->cull_distance = 1000;
    return id;
}

static void the_truth_is_measured_from_the_herder_to_the_edge_of_an_outline_or_a_pen(void **state)
{
    Play *play = *state;
    allow_audits(play);
    Auditor auditor = add_auditor(play, false);
    ActorId in_margin = spawn_seen_within_1000(play, 1040);
    spawn_seen_within_1000(play, 1060);
    ActorId rock = spawn_seen_within_1000(play, 1490);
    stage_set_outline(play->stage, rock, 8, 500);
    ActorId pen = spawn_seen_within_1000(play, -1490);
    stage_edit(play->stage, pen)->components = COMPONENT_BIT(COMPONENT_PEN);
    stage_set(play->stage, pen, "pen.half_width", value_number(300));
    stage_set(play->stage, pen, "pen.half_height", value_number(400));
    play_run(play, 2);

    Probes *probes = play->network->players->probes;
    ask_for_the_truth(probes, &auditor);
    probes_answer(probes, &play->stage->view);
    take_replies(&auditor);
    const ActorId expected[] = {session_herder(auditor.client->session)->id, rock, pen};
    assert_int_equal(auditor.certain.count, 3);
    assert_memory_equal(auditor.certain.items, expected, sizeof expected);
    assert_int_equal(auditor.marginal.count, 1);
    assert_memory_equal(auditor.marginal.items, &in_margin, sizeof in_margin);
    close_auditor(&auditor);
}

static void a_request_is_answered_once_and_not_at_all_for_one_who_has_gone(void **state)
{
    Play *play = *state;
    allow_audits(play);
    Auditor eager = add_auditor(play, true);
    Auditor gone = add_auditor(play, true);
    Auditor refused = add_auditor(play, true);
    Probes *probes = play->network->players->probes;
    ask_for_the_truth(probes, &gone);
    ask_for_the_truth(probes, &eager);
    ask_for_the_truth(probes, &eager);
    ask_for_the_truth(probes, &refused);
    probes_forget(probes, gone.client->link->connection);
    gateway_refuse(play->network->gateway, refused.client->link->client, REFUSAL_KICKED, NULL);
    probes_answer(probes, &play->stage->view);
    take_replies(&eager);
    take_replies(&gone);
    take_replies(&refused);
    assert_int_equal(eager.replies, 1);
    assert_int_equal(gone.replies + refused.replies, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAY_TEST(the_truth_is_measured_from_the_herder_to_the_edge_of_an_outline_or_a_pen),
        PLAY_TEST(a_request_is_answered_once_and_not_at_all_for_one_who_has_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
