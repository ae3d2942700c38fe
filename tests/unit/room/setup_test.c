#include "unit/memory_cap.h"
#include "unit/testing.h"

#include "room/setup.h"

static void a_room_keeps_out_the_latest_256_who_were_kicked(void **state)
{
    (void)state;
    RoomSetup setup = {0};
    for (uint64_t identity = 1; identity <= 256; identity++) {
        setup_bar(&setup, identity);
        setup_bar(&setup, identity);
    }
    assert_true(setup_is_barred(&setup, 1));
    setup_bar(&setup, 257);
    for (uint64_t identity = 1; identity <= 257; identity++) {
        assert_int_equal(setup_is_barred(&setup, identity), identity > 1);
    }
    setup_free(&setup);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_room_keeps_out_the_latest_256_who_were_kicked)};
    cap_memory(256);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
