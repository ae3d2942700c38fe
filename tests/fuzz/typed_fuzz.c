// The small things that people type: path queries, flags' values, addresses and requirements. The
// whole input is a file of queries, and its first line is each of the others.

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "bots/requirement.h"
#include "client_net/address.h"
#include "client_net/credentials.h"
#include "commands/path_queries.h"
#include "fuzz/fuzz.h"
#include "os/flags_value.h"

static void read_queries(const uint8_t *data, size_t size)
{
    FILE *file = fmemopen((void *)data, size, "r");
    assert(file);
    QueryReader reader;
    query_reader_start(&reader, file, (MapGrid){{300, 300}, 100});
    Vec2 from, to;
    Error error = {0};
    QueryRead read;
    while ((read = query_reader_next(&reader, &from, &to, &error)) == QUERY_READ) {
        assert(isfinite(from.x) && isfinite(from.y) && isfinite(to.x) && isfinite(to.y));
    }
    assert(read == QUERY_END || (error.message[0] && reader.lines.number > 0));
    fclose(file);
}

static void read_flags(const char *text)
{
    static const char *const CHOICES[] = {"text", "json", NULL};
    uint32_t count = 1;
    double number = 0, seconds = 0;
    Vec2 point = {0};
    int choice = 0;
    const Flag flags[] = {
        {"on", .on = &(bool){false}},
        {"count", .count = &count, .min = 1, .max = 4000},
        {"wide", .wide_count = &(uint64_t){0}},
        {"number", .number = &number, .max = 1},
        {"seconds", .seconds = &seconds},
        {"point", .point = &point},
        {"choice", .choice = &choice, .choices = CHOICES},
    };
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        Error error = {0};
        if (!flag_set(&flags[i], text, &error)) {
            assert(error.message[0]);
            continue;
        }
        assert(!flags[i].count || (count >= 1 && count <= 4000));
        assert(!flags[i].number || (number >= 0 && number <= 1));
        assert(!flags[i].seconds || (seconds >= 0 && isfinite(seconds)));
        assert(!flags[i].point || (isfinite(point.x) && isfinite(point.y)));
        assert(!flags[i].choice || choice == 0 || choice == 1);
    }
}

static void read_address(const char *text)
{
    Address address, again;
    Error error = {0};
    Credentials credentials;
    bool has_credentials = credentials_read((CredentialTexts){0}, text, &credentials, &error);
    assert(has_credentials ? strstr(text, credentials.token) != NULL : error.message[0] != '\0');
    if (!address_parse(text, &address, &error)) {
        assert(error.message[0]);
        return;
    }
    bool reads_back = address_parse(address.text, &again, &error);
    assert(reads_back && strcmp(again.text, address.text) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_queries(data, size);
    char *line = strndup((const char *)data, size);
    assert(line);
    line[strcspn(line, "\n")] = '\0';
    read_flags(line);
    read_address(line);
    Requirement requirement;
    Error error = {0};
    bool is_read = requirement_parse(line, (Extras){size % 2, size / 2 % 2}, &requirement, &error);
    assert(is_read ? isfinite(requirement.bound) : error.message[0] != '\0');
    free(line);
    return 0;
}
