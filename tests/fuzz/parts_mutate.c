// There is no schema: bytes that read as a message are taken for one.

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "fuzz/fuzz.h"
#include "fuzz/parts.h"

enum {
    MOST_GROWTH = 64
};

static const float FLOATS[] = {0,    1e-38f, 1e-3f, 1,     -1,       180,   1e4f, 1e5f,
                               1e6f, -1e6f,  1e9f,  -1e9f, INFINITY, 1e12f, NAN};

static bool one_in(Random *random, uint32_t count)
{
    return random_below(random, count) == 0;
}

// Small, or about a power of two.
static uint64_t pick_whole(Random *random)
{
    return one_in(random, 2) ? random_below(random, 24)
                             : (2ULL << random_below(random, 64)) - random_below(random, 3);
}

static void mutate_bytes(Bytes *out, Part part, Random *random)
{
    bytes_append(out, part.bytes, part.size);
    if (part.size >= 4 && (part.type != WIRE_BYTES || one_in(random, 2))) {
        uint8_t *word = out->items + (size_t)4 * random_below(random, part.size / 4);
        if (one_in(random, 3)) {
            memcpy(word, &FLOATS[random_below(random, COUNT_OF(FLOATS))], 4);
        } else if (one_in(random, 2)) {
            memcpy(word, &(uint64_t){pick_whole(random)}, 4);
        } else {
            LLVMFuzzerMutate(word, 4, 4);
        }
    } else {
        ARRAY_RESIZE(out, part.size + MOST_GROWTH);
        out->count = (uint32_t)LLVMFuzzerMutate(out->items, part.size, out->count);
    }
}

// Half the time each part has the same chance, and otherwise each byte. False if it is no message.
static bool pick_part(Part whole, Random *random, Parts *chosen)
{
    Parts parts = {whole.bytes, whole.bytes + whole.size};
    bool by_size = one_in(random, 2);
    uint32_t total = 0;
    Part part;
    for (const uint8_t *start = parts.at; parts_next(&parts, &part); start = parts.at) {
        uint32_t weight = by_size ? (uint32_t)(parts.at - start) : 1;
        total += weight;
        *chosen = random_below(random, total) < weight ? (Parts){start, parts.at} : *chosen;
    }
    return total > 0 && parts.at == parts.end;
}

static void mutate(Bytes *out, Part whole, Random *random)
{
    Parts chosen = {0};
    Part part;
    if (whole.type == WIRE_VARINT) {
        parts_write_varint(out, pick_whole(random));
        return;
    }
    if (whole.type != WIRE_BYTES || one_in(random, 20) || !pick_part(whole, random, &chosen)) {
        mutate_bytes(out, whole, random);
        return;
    }
    bytes_append(out, whole.bytes, (size_t)(chosen.at - whole.bytes));
    parts_next(&chosen, &part);
    if (one_in(random, 10)) { // a copy of any other goes before it, perhaps as another field
        Parts other = {0};
        Part copy;
        pick_part(whole, random, &other);
        parts_next(&other, &copy);
        copy.kind = one_in(random, 2) ? copy.kind : 1 + random_below(random, PART_CLOSE);
        parts_write(out, copy);
        parts_write(out, part);
    } else if (!one_in(random, 12)) { // otherwise it is dropped
        Bytes changed = {0};
        mutate(&changed, part, random);
        parts_write(out, (Part){part.kind, part.type, changed.items, changed.count});
        ARRAY_FREE(&changed);
    }
    bytes_append(out, chosen.end, (size_t)(whole.bytes + whole.size - chosen.end));
}

size_t parts_mutate(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    Random random = random_stream(seed, 0);
    Bytes out = {0};
    mutate(&out, (Part){.type = WIRE_BYTES, .bytes = data, .size = size}, &random);
    if (out.count > 0 && out.count <= most) {
        size = out.count;
        memcpy(data, out.items, size);
    }
    ARRAY_FREE(&out);
    return size;
}
