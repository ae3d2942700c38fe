// What the audit holds against a replica, with one actor that is checked once a second.

#include "bots/audit.h"

#include "session/replica_writer.h"
#include "unit/testing.h"

enum {
    GRACE_SECONDS = 3
};

static Drover__V1__ProbeReply *make_truth(Tick tick, ActorId id, bool is_in_view)
{
    Drover__V1__Truth truth = DROVER__V1__TRUTH__INIT;
    truth.tick = tick;
    truth.end_slot = id_slot(id) + 1;
    truth.n_ids = truth.n_x = truth.n_y = truth.n_marginal = is_in_view;
    truth.ids = &id;
    truth.x = truth.y = (float[]){0};
    truth.marginal = (protobuf_c_boolean[]){false};
    Drover__V1__ProbeReply reply = DROVER__V1__PROBE_REPLY__INIT;
    reply.body_case = DROVER__V1__PROBE_REPLY__BODY_TRUTH;
    reply.truth = &truth;
    uint8_t packed[64];
    return drover__v1__probe_reply__unpack(NULL, drover__v1__probe_reply__pack(&reply, packed),
                                           packed);
}

// A letter a second: 'm' if the actor is only in the truth, 'g' if only in the replica, and '.' if
// in neither.
static double count_faults(const char *story, Sum fault)
{
    const ActorId id = id_make(1, 1);
    Audit *audit = audit_create();
    Tally tally = {0};
    for (Tick tick = TICKS_PER_SECOND; *story; story++, tick += TICKS_PER_SECOND) {
        Replica replica = replica_create((ReplicaEvents){0});
        if (*story == 'g') {
            actor_table_add(&replica.table, 0, id, 0);
        }
        replica.world.tick = tick + REPLICA_DELAY_TICKS;
        audit_take(audit, make_truth(tick, id, *story == 'm'));
        assert_true(audit_check(audit, &replica, GRACE_SECONDS, &tally));
        replica_free(&replica);
    }
    audit_destroy(audit);
    return tally.sums[fault];
}

static void a_difference_that_outlasts_the_grace_counts_once(void **state)
{
    (void)state;
    assert_true(count_faults("mmmm", SUM_MISSING) == 0);
    assert_true(count_faults("mmmmmmmm", SUM_MISSING) == 1);
    assert_true(count_faults("gggg", SUM_GHOSTS) == 0);
    assert_true(count_faults("gggggggg", SUM_GHOSTS) == 1);
}

static void brief_differences_do_not_add_up_to_a_long_one(void **state)
{
    (void)state;
    assert_true(count_faults("m..m..m", SUM_MISSING) == 0);
    assert_true(count_faults("g..g..g", SUM_GHOSTS) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_difference_that_outlasts_the_grace_counts_once),
        cmocka_unit_test(brief_differences_do_not_add_up_to_a_long_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
