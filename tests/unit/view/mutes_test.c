#include "unit/testing.h"

#include <stdlib.h>
#include <unistd.h>

#include "view/hud/mutes.h"

static const PersonId ADA = ((PersonId)1 << 52) - 1, BO = 7;

static bool next_viewer_mutes(PersonId person)
{
    Mutes mutes = mutes_recall();
    bool is_muted = mutes_have(&mutes, person);
    mutes_free(&mutes);
    return is_muted;
}

static void the_mutes_of_two_viewers_outlast_them_until_they_are_undone(void **state)
{
    (void)state;
    Mutes one = mutes_recall(), other = mutes_recall();
    mutes_toggle(&one, ADA);
    mutes_toggle(&other, BO);
    assert_true(next_viewer_mutes(ADA) && next_viewer_mutes(BO));
    mutes_toggle(&one, ADA);
    assert_true(!next_viewer_mutes(ADA) && next_viewer_mutes(BO));
    mutes_toggle(&other, BO);
    assert_false(next_viewer_mutes(BO));
    mutes_free(&one);
    mutes_free(&other);
}

int main(void)
{
    char folder[] = "/tmp/drover-mutes-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) {
        return 1;
    }
    setenv("XDG_STATE_HOME", folder, true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mutes_of_two_viewers_outlast_them_until_they_are_undone)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rmdir("drover/muted-people");
    rmdir("drover");
    rmdir(folder);
    return failures;
}
