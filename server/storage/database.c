// Keys and values are only ever bound to statements, never written into them.
//
// It uses a write-ahead log, so that someone who reads the file holds up no commit, and someone who
// writes it holds up no start. Commits are numbered, which shows if another server has made one.

#include "storage/database.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <math.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/memory.h"
#include "storage/state_folder.h"

enum {
    FORMAT = 1, // as in SCHEMA
    PATIENCE_MS = 1000,
};

static const char SCHEMA[] =
    "CREATE TABLE IF NOT EXISTS storage (key TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;"
    "CREATE TABLE IF NOT EXISTS commits (number INTEGER PRIMARY KEY, token INTEGER NOT NULL);"
    "CREATE TABLE IF NOT EXISTS rooms (key TEXT PRIMARY KEY, token NOT NULL) WITHOUT ROWID;"
    "PRAGMA user_version = 1";

// The statements for a table of keys and values.
typedef struct Table {
    const char *select, *put, *remove;
} Table;

static const Table STORAGE = {"SELECT key, value FROM storage",
                              "INSERT OR REPLACE INTO storage VALUES (?, ?)",
                              "DELETE FROM storage WHERE key = ?"};
static const Table ROOMS = {"SELECT key, CAST(token AS INTEGER) FROM rooms",
                            "INSERT OR REPLACE INTO rooms VALUES (?, ?)",
                            "DELETE FROM rooms WHERE key = ?"};

struct Database {
    char *path;
    sqlite3 *handle; // null until it is first needed
    ARRAY(uint64_t) tokens;
    int64_t last_commit;
    KeyTree rooms; // until they are taken
    bool has_rooms;
    int claim; // holds a lock, which the system releases however the process ends; or -1
};

static bool fail(const Database *database, Error *error)
{
    int code = sqlite3_errcode(database->handle), cause = sqlite3_system_errno(database->handle);
    bool has_cause = cause != 0 && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN);
    return error_set(error, "%s", has_cause ? strerror(cause) : sqlite3_errmsg(database->handle));
}

static bool execute(const Database *database, const char *sql, Error *error)
{
    return sqlite3_exec(database->handle, sql, NULL, NULL, NULL) == SQLITE_OK ||
           fail(database, error);
}

static bool prepare(const Database *database, const char *sql, sqlite3_stmt **statement,
                    Error *error)
{
    return sqlite3_prepare_v2(database->handle, sql, -1, statement, NULL) == SQLITE_OK ||
           fail(database, error);
}

static bool query_number(const Database *database, const char *sql, int64_t *number, Error *error)
{
    sqlite3_stmt *query;
    bool is_read = prepare(database, sql, &query, error) &&
                   (sqlite3_step(query) == SQLITE_ROW || fail(database, error));
    *number = is_read ? sqlite3_column_int64(query, 0) : 0;
    sqlite3_finalize(query);
    return is_read;
}

static bool open_handle(Database *database, Error *error)
{
    if (sqlite3_open_v2(database->path, &database->handle, SQLITE_OPEN_READWRITE, NULL) !=
        SQLITE_OK) {
        fail(database, error);
        sqlite3_close(database->handle);
        database->handle = NULL;
        return false;
    }
    sqlite3_busy_timeout(database->handle, PATIENCE_MS);
    return true;
}

static Datum read_datum(sqlite3_stmt *query, int column)
{
    int type = sqlite3_column_type(query, column);
    if (type == SQLITE_INTEGER) {
        return (Datum){DATUM_INTEGER, .integer = sqlite3_column_int64(query, column)};
    }
    if (type == SQLITE_FLOAT) {
        return (Datum){DATUM_FLOAT, .real = sqlite3_column_double(query, column)};
    }
    const char *bytes = sqlite3_column_blob(query, column);
    return (Datum){type == SQLITE_TEXT ? DATUM_TEXT : DATUM_PACKED,
                   (uint32_t)sqlite3_column_bytes(query, column), .bytes = bytes ? bytes : ""};
}

// A person may have edited the file.
static bool take_row(sqlite3_stmt *query, KeyTree *contents, Error *error)
{
    bool is_text = sqlite3_column_type(query, 0) == SQLITE_TEXT;
    const char *key = is_text ? (const char *)sqlite3_column_text(query, 0) : "";
    Datum value = read_datum(query, 1);
    if (!is_text || strlen(key) != (size_t)sqlite3_column_bytes(query, 0) ||
        strlen(key) > LIMIT_STORAGE_KEY_BYTES || value.size > LIMIT_STORAGE_VALUE_BYTES ||
        (value.type == DATUM_FLOAT && !isfinite(value.real))) {
        return error_set(error, "no script could have stored the row \"%.64s\"", key);
    }
    key_tree_put(contents, key, value);
    return (contents->count <= LIMIT_STORAGE_KEYS && contents->bytes <= LIMIT_STORAGE_BYTES) ||
           error_set(error, "it holds more than %d keys or %d MiB", LIMIT_STORAGE_KEYS,
                     LIMIT_STORAGE_BYTES >> 20);
}

static bool read_rows(Database *database, const Table *table, KeyTree *contents, Error *error)
{
    sqlite3_stmt *query;
    bool is_read = prepare(database, table->select, &query, error);
    for (int status; is_read && (status = sqlite3_step(query)) != SQLITE_DONE;) {
        is_read = status == SQLITE_ROW ? take_row(query, contents, error) : fail(database, error);
    }
    sqlite3_finalize(query);
    return is_read;
}

static bool read_commits(Database *database, Error *error)
{
    sqlite3_stmt *query;
    bool is_read = prepare(database, "SELECT number, token FROM commits ORDER BY 1", &query, error);
    for (int status; is_read && (status = sqlite3_step(query)) != SQLITE_DONE;) {
        is_read = status == SQLITE_ROW || fail(database, error);
        database->last_commit = sqlite3_column_int64(query, 0);
        ARRAY_PUSH(&database->tokens, (uint64_t)sqlite3_column_int64(query, 1));
    }
    sqlite3_finalize(query);
    return is_read;
}

static bool read_rooms(Database *database, Error *error)
{
    int64_t tables;
    if (!query_number(database, "SELECT count(*) FROM sqlite_master WHERE name = 'rooms'", &tables,
                      error)) {
        return false;
    }
    database->has_rooms = tables > 0;
    return !database->has_rooms || read_rows(database, &ROOMS, &database->rooms, error);
}

static bool read_all(Database *database, const char *begin, KeyTree *contents, Error *error)
{
    int64_t format;
    if (!open_handle(database, error) || !execute(database, begin, error) ||
        !query_number(database, "PRAGMA user_version", &format, error)) {
        return false;
    }
    if (format > FORMAT) {
        return error_set(error, "it is from a newer version of drover");
    }
    // A crash in the first commit leaves a file with no tables.
    return (format == 0 || (read_rows(database, &STORAGE, contents, error) &&
                            read_commits(database, error) && read_rooms(database, error))) &&
           execute(database, "COMMIT", error);
}

static void close_handle(Database *database)
{
    sqlite3_close(database->handle);
    database->handle = NULL;
}

// Sharing the file takes an index on the disk. If that is full, it is read unshared, and let go.
static bool read_file(Database *database, KeyTree *contents, Error *error)
{
    if (read_all(database, "BEGIN", contents, error)) {
        return true;
    }
    int code = sqlite3_errcode(database->handle);
    close_handle(database);
    key_tree_clear(contents);
    key_tree_clear(&database->rooms);
    database->tokens.count = 0;
    bool is_read = (code == SQLITE_IOERR || code == SQLITE_FULL) &&
                   read_all(database, "PRAGMA locking_mode = EXCLUSIVE; BEGIN", contents, error);
    close_handle(database);
    return is_read;
}

Database *database_open(const char *path, KeyTree *contents, Error *error)
{
    Database *database = MEMORY_NEW(Database);
    database->rooms.salt = contents->salt;
    database->claim = -1;
    // With its folder in front, SQLite takes no name for a URI.
    Arena arena = {0};
    database->path = memory_copy_text(path[0] == '/' ? path : arena_format(&arena, "./%s", path));
    arena_free(&arena);
    if (access(path, F_OK) == 0 && !read_file(database, contents, error)) {
        error_set(error, "cannot read the scripts' storage in %s: %s", path, error->message);
        database_close(database);
        return NULL;
    }
    return database;
}

void database_close(Database *database)
{
    if (database) {
        sqlite3_close(database->handle);
        if (database->claim >= 0) {
            close(database->claim);
        }
        ARRAY_FREE(&database->tokens);
        key_tree_clear(&database->rooms);
        free(database->path);
        free(database);
    }
}

bool database_had_commit(const Database *database, uint64_t token)
{
    for (uint32_t i = 0; i < database->tokens.count; i++) {
        if (database->tokens.items[i] == token) {
            return true;
        }
    }
    return false;
}

bool database_take_rooms(Database *database, KeyTree *rooms)
{
    *rooms = database->rooms;
    database->rooms = (KeyTree){0};
    return database->has_rooms;
}

// What players have done is for this user alone. Returns a descriptor, or -1 with errno set.
static int open_private_file(const char *path)
{
    char *copy = memory_copy_text(path);
    int failure = state_folder_make(dirname(copy));
    free(copy);
    errno = failure;
    return failure ? -1 : open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
}

static bool make_file(Database *database, Error *error)
{
    int file = open_private_file(database->path);
    if (file < 0) {
        return error_set(error, "%s", strerror(errno));
    }
    close(file);
    return open_handle(database, error);
}

// It opens the file anew, in case that has been removed or replaced.
static bool is_up_to_date(Database *database)
{
    close_handle(database);
    if (access(database->path, F_OK) != 0) {
        return database->last_commit == 0;
    }
    Error error;
    int64_t token;
    return database->tokens.count > 0 && open_handle(database, &error) &&
           query_number(database, "SELECT token FROM commits ORDER BY number DESC", &token,
                        &error) &&
           (uint64_t)token == database->tokens.items[database->tokens.count - 1];
}

// The lock is on a file of its own, where it cannot meet SQLite's. If none can be had, as on a full
// disk, the commits' numbers still keep two servers from overwriting each other.
static bool take_lock(const char *path, int *claim, Error *error)
{
    Arena arena = {0};
    *claim = open_private_file(arena_format(&arena, "%s.lock", path));
    arena_free(&arena);
    if (*claim >= 0 && flock(*claim, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(*claim);
        return error_set(error, "another server is using the scripts' storage in %s", path);
    }
    return true;
}

bool database_claim(Database **database, const char *path, KeyTree *contents, Error *error)
{
    int claim;
    if (!take_lock(path, &claim, error)) {
        return false;
    }
    if (!*database || strcmp((*database)->path, path) != 0 || !is_up_to_date(*database)) {
        database_close(*database);
        key_tree_clear(contents);
        *database = database_open(path, contents, error);
    }
    if (*database) {
        (*database)->claim = claim;
    } else if (claim >= 0) {
        close(claim);
    }
    return *database != NULL;
}

typedef struct Writer {
    const Database *database;
    sqlite3_stmt *put, *remove;
    Error *error;
} Writer;

static bool write_row(void *context, const StorageRow *row)
{
    const Writer *writer = context;
    Datum value = row->value;
    sqlite3_stmt *statement = value.type == DATUM_NIL ? writer->remove : writer->put;
    sqlite3_reset(statement);
    sqlite3_bind_text(statement, 1, row->key, -1, SQLITE_STATIC);
    if (value.type == DATUM_INTEGER) {
        sqlite3_bind_int64(statement, 2, value.integer);
    } else if (value.type == DATUM_FLOAT) {
        sqlite3_bind_double(statement, 2, value.real);
    } else if (value.type == DATUM_TEXT) {
        sqlite3_bind_text(statement, 2, value.bytes, (int)value.size, SQLITE_STATIC);
    } else if (value.type == DATUM_PACKED) {
        sqlite3_bind_blob(statement, 2, value.bytes, (int)value.size, SQLITE_STATIC);
    }
    return sqlite3_step(statement) == SQLITE_DONE || fail(writer->database, writer->error);
}

static bool write_rows(const Database *database, const Table *table, const KeyTree *changes,
                       Error *error)
{
    Writer writer = {database, .error = error};
    bool is_written = prepare(database, table->put, &writer.put, error) &&
                      prepare(database, table->remove, &writer.remove, error) &&
                      key_tree_visit(changes, write_row, &writer);
    sqlite3_finalize(writer.put);
    sqlite3_finalize(writer.remove);
    return is_written;
}

static bool note_commit(const Database *database, uint64_t token, uint64_t spent_token,
                        Error *error)
{
    int64_t last;
    if (!query_number(database, "SELECT max(number) FROM commits", &last, error)) {
        return false;
    }
    if (last != database->last_commit) {
        return error_set(error, "another server has changed it; give each its own --state");
    }
    char sql[160];
    snprintf(sql, sizeof sql,
             "INSERT INTO commits VALUES (%lld, %lld); DELETE FROM commits WHERE token = %lld",
             (long long)last + 1, (long long)token, (long long)spent_token);
    return execute(database, sql, error);
}

bool database_commit(Database *database, const KeyTree *changes, const KeyTree *rooms,
                     uint64_t token, uint64_t spent_token, Error *error)
{
    bool is_made =
        (database->handle || make_file(database, error)) &&
        execute(database, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; BEGIN IMMEDIATE",
                error) &&
        execute(database, SCHEMA, error) && note_commit(database, token, spent_token, error) &&
        write_rows(database, &STORAGE, changes, error) &&
        write_rows(database, &ROOMS, rooms, error) && execute(database, "COMMIT", error);
    if (!is_made && database->handle) {
        sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
    }
    database->last_commit += is_made;
    return is_made || error_set(error, "cannot save the scripts' storage in %s: %s", database->path,
                                error->message);
}
