// Labels: threads

#include "unit/testing.h"

#include <ftw.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>

#include "base/limits.h"
#include "base/memory.h"
#include "storage/database.h"
#include "storage/store.h"
#include "unit/memory_cap.h"

enum {
    ROOMS = 4,
    STEPS = 200,
};

// Its world is one number, which its checkpoints hold as their tick: how often it has been paid.
typedef struct TestRoom {
    char path[64], key[8];
    StateFolder *folder;
    StoreMember *member;
    Tick paid;
} TestRoom;

typedef struct Server {
    char path[32], database[64];
    Log log;
    Store *store;
    TestRoom rooms[ROOMS];
} Server;

static void start(Server *server)
{
    Error error;
    snprintf(server->database, sizeof server->database, "%s/" DATABASE_NAME, server->path);
    server->store = store_create(server->database, &server->log);
    for (int i = 0; i < ROOMS; i++) {
        TestRoom *room = &server->rooms[i];
        snprintf(room->path, sizeof room->path, "%s/%d", server->path, i);
        snprintf(room->key, sizeof room->key, "%d", i);
        room->folder = state_folder_open(room->path, NULL, &server->log, &error);
        room->member = store_join(server->store);
        Checkpoint checkpoint = {0};
        assert_true(store_start_member(room->member, room->folder, room->path, &error) &&
                    state_folder_load(room->folder, &checkpoint, &error));
        room->paid = checkpoint.tick;
        checkpoint_free(&checkpoint);
    }
}

// False if anything was left unsaved.
static bool stop_and_save(Server *server)
{
    bool is_saved = true;
    for (int i = 0; i < ROOMS; i++) {
        is_saved &= store_leave(server->rooms[i].member);
        is_saved &= state_folder_close(server->rooms[i].folder);
    }
    return store_destroy(server->store) && is_saved;
}

static void stop(Server *server)
{
    assert_true(stop_and_save(server));
}

static int make_folder(void **state)
{
    Server *server = *state = MEMORY_NEW(Server);
    strcpy(server->path, "/tmp/drover-test-XXXXXX");
    return !mkdtemp(server->path);
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *walk)
{
    (void)facts, (void)type, (void)walk;
    return remove(path);
}

static int remove_folder(void **state)
{
    Server *server = *state;
    int failure = nftw(server->path, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    free(server);
    return failure;
}

static void save(TestRoom *room)
{
    Checkpoint *checkpoint = MEMORY_NEW(Checkpoint);
    checkpoint->tick = room->paid;
    store_hand_in(room->member, checkpoint);
}

static int64_t ask(TestRoom *room, StorageVerb verb, const char *key, int64_t number)
{
    Arena arena = {0};
    StorageRequest request = {verb, key, .value = {DATUM_INTEGER, .integer = number}};
    StorageAnswer answer = store_ask(room->member, &request, &arena);
    number = answer.count > 0 ? answer.rows[0].value.integer : 0;
    arena_free(&arena);
    return number;
}

// Two calls, so that a cut or another room can come between them.
static void step(TestRoom *room)
{
    while (!store_begin_step(room->member)) {
        save(room);
    }
    ask(room, STORAGE_ADD, room->key, 1);
    store_end_turn(room->member);
    sched_yield();
    int64_t total = ask(room, STORAGE_GET, "total", 0);
    sched_yield();
    ask(room, STORAGE_SET, "total", total + 1);
    store_end_turn(room->member);
    room->paid++;
    store_end_step(room->member);
}

static void *play(void *room)
{
    for (int i = 0; i < STEPS; i++) {
        step(room);
        if (i % 10 == 9) {
            save(room);
        }
    }
    return NULL;
}

static int64_t stored(const KeyTree *tree, const char *key)
{
    const StorageRow *row = key_tree_find(tree, key);
    return row ? row->value.integer : 0;
}

// Returns the total.
static int64_t assert_books_balance(const Server *server)
{
    KeyTree contents = {0};
    Error error;
    database_close(database_open(server->database, &contents, &error));
    int64_t sum = 0;
    for (int i = 0; i < ROOMS; i++) {
        sum += stored(&contents, server->rooms[i].key);
    }
    assert_int_equal(stored(&contents, "total"), sum);
    key_tree_clear(&contents);
    return sum;
}

static void rooms_that_race_lose_nothing(void **state)
{
    Server *server = *state;
    start(server);
    pthread_t threads[ROOMS];
    for (int i = 0; i < ROOMS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, play, &server->rooms[i]), 0);
    }
    for (int i = 0; i < ROOMS; i++) {
        pthread_join(threads[i], NULL);
    }
    stop(server);
    assert_int_equal(assert_books_balance(server), ROOMS * STEPS);
}

static void *step_once(void *room)
{
    step(room);
    return NULL;
}

static void a_step_after_the_cut_waits_for_one_before_it(void **state)
{
    Server *server = *state;
    start(server);
    TestRoom *slow = &server->rooms[0], *saving = &server->rooms[1];
    ask(slow, STORAGE_ADD, slow->key, 1);
    store_end_turn(slow->member);
    step(saving);
    save(saving);
    while (!store_status(slow->member).is_late) {
        sched_yield();
    }
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, step_once, saving), 0);
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL); // its chance to go wrong
    assert_int_equal(ask(slow, STORAGE_ADD, "total", 1), 2);
    store_end_turn(slow->member);
    store_end_step(slow->member);
    pthread_join(thread, NULL);

    assert_false(store_begin_step(slow->member));
    assert_int_equal(assert_books_balance(server), 0);
    save(slow);
    while (store_status(slow->member).is_saving) {
        sched_yield();
    }
    assert_int_equal(assert_books_balance(server), 2);
    save(saving);
    stop(server);
    assert_int_equal(assert_books_balance(server), 3);
}

static void stage(Server *server, int index, Tick paid, uint64_t token)
{
    StateFolder *folder =
        state_folder_open(server->rooms[index].path, NULL, &server->log, &(Error){0});
    Checkpoint checkpoint = {.tick = paid};
    state_folder_stage(folder, &checkpoint, token);
    assert_true(state_folder_await_staged(folder));
    state_folder_close(folder);
}

static void a_staged_checkpoint_counts_only_if_its_commit_was_made(void **state)
{
    Server *server = *state;
    start(server);
    for (int i = 0; i < 2; i++) {
        step(&server->rooms[i]);
        save(&server->rooms[i]);
    }
    stop(server);

    const uint64_t made = UINT64_MAX - 1, unmade = 7;
    stage(server, 0, 50, made);
    stage(server, 1, 60, unmade);
    KeyTree contents = {0};
    Error error;
    Database *database = database_open(server->database, &contents, &error);
    assert_true(database_commit(database, &contents, &(KeyTree){0}, made, 0, &error));
    database_close(database);
    key_tree_clear(&contents);

    start(server);
    assert_int_equal(server->rooms[0].paid, 50);
    assert_int_equal(server->rooms[1].paid, 1);
    stop(server);
}

static StorageFailure remove_key(TestRoom *room, uint32_t number, int key_bytes)
{
    char key[LIMIT_STORAGE_KEY_BYTES + 1];
    snprintf(key, sizeof key, "%07u%*s", number, key_bytes - 7, "");
    return store_ask(room->member, &(StorageRequest){STORAGE_SET, .key = key}, NULL).failure;
}

static void end_call_and_save(TestRoom *room)
{
    store_end_turn(room->member);
    store_end_step(room->member);
    save(room);
    while (store_status(room->member).is_saving) {
        sched_yield();
    }
}

// Gives the size that files could have before.
static rlim_t limit_files(rlim_t bytes)
{
    struct rlimit old;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &old), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, old.rlim_max}), 0);
    return old.rlim_cur;
}

// It removes keys, which adds to the backlog and never fills the store. The disk then works again.
static void assert_backlog_holds(Server *server, uint32_t changes, int key_bytes)
{
#ifdef DROVER_SANITIZED
    skip(); // it takes too long there
#endif
    start(server);
    TestRoom *room = &server->rooms[0];
    signal(SIGXFSZ, SIG_IGN);
    rlim_t usual = limit_files(0);
    uint32_t taken = 0;
    StorageFailure failure = STORAGE_OK;
    while (taken <= changes && (failure = remove_key(room, taken, key_bytes)) == STORAGE_OK) {
        if (++taken == 1000) {
            end_call_and_save(room); // in vain, so these wait too
        }
    }
    limit_files(usual);
    assert_int_equal(taken, changes);
    assert_int_equal(failure, STORAGE_BACKED_UP);
}

static void three_million_changes_wait_for_a_disk_that_fails(void **state)
{
    Server *server = *state;
    assert_backlog_holds(server, 3000000, 7);
    rlim_t usual = limit_files(0);
    end_call_and_save(&server->rooms[0]);
    bool is_saved = stop_and_save(server);
    limit_files(usual);
    assert_false(is_saved);
}

// A removal weighs its key and 8 bytes.
static void changes_of_192_mib_wait_for_a_disk_that_fails_and_more_once_it_works(void **state)
{
    Server *server = *state;
    TestRoom *room = &server->rooms[0];
    assert_backlog_holds(server, (192 << 20) / 512, 512 - 8);
    do {
        end_call_and_save(room);
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    } while (remove_key(room, 0, 7) == STORAGE_BACKED_UP);
    end_call_and_save(room);
    stop(server);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(rooms_that_race_lose_nothing, make_folder, remove_folder),
        cmocka_unit_test_setup_teardown(a_step_after_the_cut_waits_for_one_before_it, make_folder,
                                        remove_folder),
        cmocka_unit_test_setup_teardown(a_staged_checkpoint_counts_only_if_its_commit_was_made,
                                        make_folder, remove_folder),
        cmocka_unit_test_setup_teardown(three_million_changes_wait_for_a_disk_that_fails,
                                        make_folder, remove_folder),
        cmocka_unit_test_setup_teardown(
            changes_of_192_mib_wait_for_a_disk_that_fails_and_more_once_it_works, make_folder,
            remove_folder),
    };
    cap_memory(768);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
