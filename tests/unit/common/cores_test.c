// CPU quotas, read from control groups laid out in a temporary folder.

#include "os/cores.h"

#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "unit/testing.h"

static int make_root(void **state)
{
    *state = strdup("/tmp/drover-cores-XXXXXX");
    return *state && mkdtemp(*state) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *walk)
{
    (void)facts, (void)type, (void)walk;
    return remove(path);
}

static int remove_root(void **state)
{
    int result = nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

static void put(const char *root, const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void the_tightest_quota_above_the_process_counts(void **state)
{
    assert_true(isinf(cores_quota(*state)));
    put(*state, "proc/self/cgroup", "0::/pods/game\n");
    put(*state, "sys/fs/cgroup/pods/game/cpu.max", "max 100000\n");
    assert_true(isinf(cores_quota(*state)));
    put(*state, "sys/fs/cgroup/pods/game/cpu.max", "800000 100000\n");
    put(*state, "sys/fs/cgroup/pods/cpu.max", "250000 100000\n");
    assert_near(cores_quota(*state), 2.5, 0);
}

static void a_version_1_container_has_its_quota_at_the_top(void **state)
{
    put(*state, "proc/self/cgroup", "5:memory:/docker/ab\n4:cpu,cpuacct:/docker/ab\n");
    put(*state, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put(*state, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    assert_true(isinf(cores_quota(*state)));
    put(*state, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    assert_near(cores_quota(*state), 0.5, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_tightest_quota_above_the_process_counts, make_root,
                                        remove_root),
        cmocka_unit_test_setup_teardown(a_version_1_container_has_its_quota_at_the_top, make_root,
                                        remove_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
