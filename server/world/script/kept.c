// Tables are numbered as they are met, breadth first and in the order of their keys. A save is each
// table in turn: its pairs, then an end mark.

#include "world/script/kept.h"

#include "sandbox/lazy_list.h"
#include "sandbox/library.h"
#include "world/script/handles.h"
#include "world/script/internal.h"

// Each is followed by eight bytes; those of text give its size, and it follows them.
typedef enum Mark {
    MARK_END,
    MARK_BOOLEAN,
    MARK_INTEGER,
    MARK_FLOAT,
    MARK_TEXT,
    MARK_ACTOR,
    MARK_TABLE,
    MARK_CONSTANT,
    MARK_NOT_PLAIN,
} Mark;

// Of each text, so that an audit's cost follows the number of entries and not their size.
enum {
    DIGESTED_BYTES = 256
};

typedef struct Writer {
    lua_State *lua;
    Bytes *bytes; // null to audit
    int tables;   // on the stack: each table by its number, and each number by its table
    lua_Integer table_count;
    bool is_plain;
    uint64_t digest;         // of an audit
    uint32_t line;           // where a function that it met begins, or 0
    const IntMap *constants; // their new numbers, for an edit; otherwise null
} Writer;

static void write_mark(Writer *writer, Mark mark, uint64_t word)
{
    writer->is_plain &= mark != MARK_NOT_PLAIN;
    if (writer->bytes) {
        ARRAY_PUSH(writer->bytes, (uint8_t)mark);
        bytes_append(writer->bytes, &word, sizeof word);
    } else {
        writer->digest = hash_combine(writer->digest + mark, word);
    }
}

static lua_Integer number_table(Writer *writer, int table)
{
    lua_State *lua = writer->lua;
    lua_pushvalue(lua, table);
    if (lua_rawget(lua, writer->tables) != LUA_TNIL) {
        return lua_tointeger(lua, -1);
    }
    lua_pushvalue(lua, table);
    lua_rawseti(lua, writer->tables, ++writer->table_count);
    lua_pushvalue(lua, table);
    lua_pushinteger(lua, writer->table_count);
    lua_rawset(lua, writer->tables);
    return writer->table_count;
}

static int stand_in(lua_State *lua)
{
    return luaL_error(lua, "a function that was kept on self did not survive the checkpoint");
}

// Where the function on top of the stack begins, or 0. A stand-in has it as its upvalue.
static uint32_t function_line(lua_State *lua)
{
    if (lua_tocfunction(lua, -1) == stand_in) {
        lua_getupvalue(lua, -1, 1);
        return (uint32_t)lua_tointeger(lua, -1);
    }
    lua_Debug function;
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">S", &function);
    return function.linedefined > 0 ? (uint32_t)function.linedefined : 0;
}

// Its metatable is on top of the stack.
static void write_constant(Writer *writer, int table)
{
    lua_State *lua = writer->lua;
    lua_rawgeti(lua, -1, 1);
    lua_Integer number = lua_tointeger(lua, -1);
    if (writer->constants && number > 0) {
        number = int_map_get(writer->constants, (uint64_t)number);
    }
    if (number == INT_MAP_ABSENT) {
        sandbox_push_contents(lua, table);
        write_mark(writer, MARK_TABLE, (uint64_t)number_table(writer, lua_gettop(lua)));
    } else {
        write_mark(writer, MARK_CONSTANT, (uint64_t)number);
    }
}

// Of the value on top of the stack.
static void write_value(Writer *writer)
{
    lua_State *lua = writer->lua;
    int value = lua_gettop(lua);
    lazy_list_fill(lua, value);
    if (lua_isboolean(lua, value)) {
        write_mark(writer, MARK_BOOLEAN, (uint64_t)lua_toboolean(lua, value));
    } else if (lua_isinteger(lua, value)) {
        write_mark(writer, MARK_INTEGER, (uint64_t)lua_tointeger(lua, value));
    } else if (lua_type(lua, value) == LUA_TNUMBER) {
        double number = isnan(lua_tonumber(lua, value)) ? NAN : lua_tonumber(lua, value);
        uint64_t bits;
        memcpy(&bits, &number, sizeof bits);
        write_mark(writer, MARK_FLOAT, bits);
    } else if (lua_type(lua, value) == LUA_TSTRING) {
        write_mark(writer, MARK_TEXT, lua_rawlen(lua, value));
        if (writer->bytes) {
            bytes_append(writer->bytes, lua_tostring(lua, value), lua_rawlen(lua, value));
        } else {
            size_t size = lua_rawlen(lua, value);
            writer->digest = hash_bytes(writer->digest, lua_tostring(lua, value),
                                        size < DIGESTED_BYTES ? size : DIGESTED_BYTES);
        }
    } else if (lua_isuserdata(lua, value)) {
        write_mark(writer, MARK_ACTOR, handle_id(lua, value));
    } else if (!lua_istable(lua, value)) {
        uint32_t line = function_line(lua);
        writer->line = writer->line ? writer->line : line;
        write_mark(writer, MARK_NOT_PLAIN, line);
    } else if (lua_getmetatable(lua, value)) {
        write_constant(writer, value);
    } else {
        write_mark(writer, MARK_TABLE, (uint64_t)number_table(writer, value));
    }
    lua_settop(lua, value);
}

static void remove_what_is_not_plain(lua_State *lua, int table)
{
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        if (lua_isfunction(lua, -1) || lua_isfunction(lua, -2) || lua_istable(lua, -2)) {
            lua_pushvalue(lua, -2);
            lua_pushnil(lua);
            lua_rawset(lua, table);
        }
    }
}

// Pops a table, and writes all that it reaches. Returns what the writer found.
static Writer write_tables(lua_State *lua, Bytes *bytes, const IntMap *constants)
{
    int root = lua_gettop(lua);
    lua_newtable(lua);
    Writer writer = {lua, bytes, root + 1, .is_plain = true, .constants = constants};
    number_table(&writer, root);
    for (lua_Integer number = 1; number <= writer.table_count; number++) {
        int table = writer.tables + 1;
        int keys = table + 1;
        lua_settop(lua, writer.tables);
        lua_rawgeti(lua, writer.tables, number);
        bool had_others;
        lua_Integer count = sandbox_push_plain_keys(lua, table, &had_others);
        for (lua_Integer i = 1; i <= count; i++) {
            lua_rawgeti(lua, keys, i);
            write_value(&writer);
            lua_rawget(lua, table);
            write_value(&writer);
            lua_pop(lua, 1);
        }
        if (had_others) {
            write_mark(&writer, MARK_NOT_PLAIN, 0);
            write_mark(&writer, MARK_NOT_PLAIN, 0);
        }
        write_mark(&writer, MARK_END, 0);
        if (!bytes && !writer.is_plain) {
            remove_what_is_not_plain(lua, table);
        }
    }
    lua_settop(lua, root - 1);
    return writer;
}

bool kept_audit(lua_State *lua, KeptKind kind, Slot slot, uint64_t *digest, uint32_t *line)
{
    if (!kept_push_existing(lua, kind, slot)) {
        return true;
    }
    Writer found = write_tables(lua, NULL, NULL);
    *line = found.line ? found.line : *line;
    *digest = hash_combine(*digest, found.digest);
    return found.is_plain;
}

// What Lua 5.4 takes on a 64-bit machine, with no room to spare.
enum {
    TABLE_BYTES = 56,
    LIST_ENTRY_BYTES = 16,
    NAMED_ENTRY_BYTES = 24,
    STRING_BYTES = 24,
    MOST_INTERNED_BYTES = 40, // Lua keeps one copy of text that is no longer than this
};

// Pops a value. Its own bytes, if it is text or a table and is new; a table then joins the queue.
// Long text is new each time, since a save holds it each time and a restore makes as many copies.
static size_t weigh_value(lua_State *lua, int seen, int queue)
{
    int value = lua_gettop(lua);
    size_t bytes = 0;
    lazy_list_fill(lua, value);
    bool is_text = lua_type(lua, value) == LUA_TSTRING;
    bool is_table = lua_istable(lua, value) && !lua_getmetatable(lua, value);
    lua_pushvalue(lua, value);
    if (is_text && lua_rawlen(lua, value) > MOST_INTERNED_BYTES) {
        bytes = STRING_BYTES + lua_rawlen(lua, value);
    } else if ((is_table || is_text) && lua_rawget(lua, seen) == LUA_TNIL) {
        bytes = is_table ? TABLE_BYTES : STRING_BYTES + lua_rawlen(lua, value);
        lua_pushvalue(lua, value);
        lua_pushboolean(lua, true);
        lua_rawset(lua, seen);
        if (is_table) {
            lua_pushvalue(lua, value);
            lua_rawseti(lua, queue, (lua_Integer)lua_rawlen(lua, queue) + 1);
        }
    }
    lua_settop(lua, value - 1);
    return bytes;
}

size_t kept_size(lua_State *lua, KeptKind kind, Slot slot, int seen)
{
    if (!kept_push_existing(lua, kind, slot)) {
        return 0;
    }
    int queue = lua_gettop(lua);
    lua_newtable(lua);
    lua_insert(lua, queue);
    size_t bytes = weigh_value(lua, seen, queue);
    for (lua_Integer next = 1; lua_rawgeti(lua, queue, next) != LUA_TNIL; next++) {
        for (lua_pushnil(lua); lua_next(lua, queue + 1);) {
            bytes += lua_isinteger(lua, -2) ? LIST_ENTRY_BYTES : NAMED_ENTRY_BYTES;
            bytes += weigh_value(lua, seen, queue);
            lua_pushvalue(lua, -1);
            bytes += weigh_value(lua, seen, queue);
        }
        lua_pop(lua, 1);
    }
    lua_settop(lua, queue - 1);
    return bytes;
}

double kept_most_size_a_byte(lua_State *lua)
{
    // At worst, every key and every value is the longest text.
    return 1 + (double)runtime_of(lua)->sandbox.longest_string_bytes / (NAMED_ENTRY_BYTES / 2.0);
}

void kept_save(lua_State *lua, Bytes *saved)
{
    kept_save_for_edit(lua, NULL, saved);
}

void kept_save_for_edit(lua_State *lua, const IntMap *constants, Bytes *saved)
{
    saved->count = 0;
    lua_getfield(lua, LUA_REGISTRYINDEX, KEPT_KEY);
    lua_pushnil(lua);
    if (lua_next(lua, -2)) {
        lua_pop(lua, 2);
        write_tables(lua, saved, constants);
    } else {
        lua_pop(lua, 1);
    }
}

typedef struct Reader {
    lua_State *lua;
    const uint8_t *at, *end;
    int tables; // on the stack: each table by its number
    lua_Integer table_count;
} Reader;

static void push_table(Reader *reader, uint64_t number)
{
    if (number == (uint64_t)reader->table_count + 1) {
        lua_newtable(reader->lua);
        lua_rawseti(reader->lua, reader->tables, ++reader->table_count);
    }
    lua_rawgeti(reader->lua, reader->tables, (lua_Integer)number);
}

// Pushes one value, which is nil at the end of a table. False if the bytes make no sense.
static bool read_value(Reader *reader)
{
    lua_State *lua = reader->lua;
    uint64_t word;
    double number;
    if ((size_t)(reader->end - reader->at) < 1 + sizeof word) {
        return false;
    }
    Mark mark = *reader->at;
    memcpy(&word, reader->at + 1, sizeof word);
    memcpy(&number, &word, sizeof number);
    reader->at += 1 + sizeof word;
    if (mark == MARK_END) {
        lua_pushnil(lua);
        return true;
    }
    if (mark == MARK_BOOLEAN) {
        lua_pushboolean(lua, word != 0);
    } else if (mark == MARK_INTEGER) {
        lua_pushinteger(lua, (lua_Integer)word);
    } else if (mark == MARK_FLOAT) {
        lua_pushnumber(lua, number);
    } else if (mark == MARK_TEXT && word <= (uint64_t)(reader->end - reader->at)) {
        lua_pushlstring(lua, (const char *)reader->at, word);
        reader->at += word;
    } else if (mark == MARK_ACTOR) {
        handle_push(lua, word);
    } else if (mark == MARK_TABLE) {
        push_table(reader, word);
    } else if (mark == MARK_CONSTANT) {
        lua_getfield(lua, LUA_REGISTRYINDEX, CONSTANTS_KEY);
        lua_rawgeti(lua, -1, (lua_Integer)word);
        lua_remove(lua, -2);
    } else if (mark == MARK_NOT_PLAIN) {
        lua_pushinteger(lua, (lua_Integer)word);
        lua_pushcclosure(lua, stand_in, 1);
    } else {
        return false;
    }
    return !lua_isnil(lua, -1);
}

static bool read_tables(Reader *reader)
{
    lua_State *lua = reader->lua;
    for (lua_Integer number = 1; number <= reader->table_count; number++) {
        lua_settop(lua, reader->tables);
        lua_rawgeti(lua, reader->tables, number);
        for (;;) {
            if (!read_value(reader)) {
                return false;
            }
            if (lua_isnil(lua, -1)) {
                break;
            }
            if (!lua_rawequal(lua, -1, -1) || !read_value(reader)) {
                return false;
            }
            lua_rawset(lua, reader->tables + 1);
        }
    }
    return reader->at == reader->end;
}

bool kept_restore(lua_State *lua, const Bytes *saved, Error *error)
{
    if (saved->count == 0) {
        return true;
    }
    lua_newtable(lua);
    Reader reader = {lua, saved->items, saved->items + saved->count, lua_gettop(lua), 1};
    lua_getfield(lua, LUA_REGISTRYINDEX, KEPT_KEY);
    lua_rawseti(lua, reader.tables, 1);
    bool succeeded = read_tables(&reader);
    lua_settop(lua, reader.tables - 1);
    return succeeded || error_set(error, "the saved scripts' data is damaged");
}
