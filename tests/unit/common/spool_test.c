// Labels: threads

#include "os/spool.h"

#include <fcntl.h>

#include "base/memory.h"
#include "os/output.h"
#include "unit/memory_cap.h"
#include "unit/testing.h"

// Returns how many bytes that took.
static size_t fill_pipe(int descriptor)
{
    size_t bytes = 0;
    assert_int_equal(fcntl(descriptor, F_SETFL, O_NONBLOCK), 0);
    while (write(descriptor, "x", 1) == 1) {
        bytes++;
    }
    assert_int_equal(fcntl(descriptor, F_SETFL, 0), 0);
    return bytes;
}

static void a_live_output_holds_32_mib_for_a_reader_who_has_stopped(void **state)
{
    (void)state;
    const size_t most = 32 << 20;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    size_t unread = fill_pipe(ends[1]) + most;
    char *bytes = memory_zeroed(most, 1);
    Spool *spool = spool_create(ends[1], OUTPUT_BACKLOG_BYTES);
    assert_true(spool_add(spool, bytes, most - 1));
    assert_true(spool_add(spool, bytes, 1));
    assert_false(spool_add(spool, bytes, 1));

    while (unread > 0) {
        ssize_t got = read(ends[0], bytes, most);
        assert_in_range(got, 1, unread);
        unread -= got;
    }
    while (!spool_drain(spool, 1000)) {
    }
    assert_int_equal(spool_close(spool), 0);
    assert_int_equal(read(ends[0], bytes, most), 0);
    close(ends[0]);
    free(bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_live_output_holds_32_mib_for_a_reader_who_has_stopped)};
    cap_memory(256);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
