#include "os/trace.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "unit/testing.h"

static bool write_trace(int output, uint32_t lines)
{
    fcntl(output, F_SETFL, O_NONBLOCK);
    fcntl(output, F_SETPIPE_SZ, 4096); // far less than the trace writes at once
    dup2(output, STDOUT_FILENO);
    Error error;
    Trace *trace = trace_open(&(Output){OUTPUT_TRACE, .path = "-"}, &error);
    for (Tick tick = 0; tick < lines; tick++) {
        trace_begin_line(trace, tick, "wait", NO_ACTOR);
        trace_end_line(trace);
    }
    return trace_close(trace, &error);
}

static void pipe_that_does_not_block_loses_no_line(void **state)
{
    (void)state;
    const uint32_t lines = 20000;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    fflush(stdout);
    pid_t writer = fork();
    if (writer == 0) {
        exit(!write_trace(ends[1], lines));
    }
    close(ends[1]);
    uint32_t seen = 0;
    char bytes[64];
    for (ssize_t size; (size = read(ends[0], bytes, sizeof bytes)) > 0;) {
        for (ssize_t i = 0; i < size; i++) {
            seen += bytes[i] == '\n';
        }
    }
    close(ends[0]);
    int status = -1;
    waitpid(writer, &status, 0);
    assert_int_equal(status, 0);
    assert_int_equal(seen, lines);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pipe_that_does_not_block_loses_no_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
