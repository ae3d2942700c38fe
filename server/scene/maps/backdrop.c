#include "scene/maps/backdrop.h"

#include <assert.h>

#include "base/hash.h"

// A layer is one patch if that takes no more than this many cells for each that has a stamp.
// A sparser one, such as an infinite map's with islands far apart, is a patch for each run in a
// row.
enum {
    MOST_CELLS_FOR_A_STAMP = 64,
    LONGEST_GAP_IN_A_RUN = 32,
};

bool backdrop_has_room(BackdropDraft *draft, uint64_t count, int limit, const char *what)
{
    if (!draft->passed_limit && count > (uint64_t)limit) {
        draft->passed_limit = what;
        draft->limit = limit;
    }
    return !draft->passed_limit;
}

uint32_t backdrop_add_sheet(BackdropDraft *draft, WireSheet sheet)
{
    sheet.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&drover__v1__sheet__descriptor);
    backdrop_has_room(draft, draft->sheets.count + 1, LIMIT_BACKDROP_SHEETS, "images");
    ARRAY_PUSH(&draft->sheets, arena_copy(&draft->arena, &sheet, sizeof sheet));
    return draft->sheets.count - 1;
}

uint32_t backdrop_add_stamp(BackdropDraft *draft, WireStamp stamp)
{
    const uint32_t cut[] = {stamp.sheet, stamp.left, stamp.top, stamp.width, stamp.height};
    const float shape[] = {stamp.x,        stamp.y,      stamp.across_x,
                           stamp.across_y, stamp.down_x, stamp.down_y};
    uint64_t key = hash_bytes(hash_bytes(0, cut, sizeof cut), shape, sizeof shape);
    uint32_t number = int_map_get(&draft->stamp_numbers, key);
    if (number != INT_MAP_ABSENT) {
        return number;
    }
    if (!backdrop_has_room(draft, draft->stamps.count + 1, LIMIT_BACKDROP_STAMPS,
                           "different tiles")) {
        return 0;
    }
    stamp.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&drover__v1__stamp__descriptor);
    ARRAY_PUSH(&draft->stamps, arena_copy(&draft->arena, &stamp, sizeof stamp));
    int_map_set(&draft->stamp_numbers, key, draft->stamps.count);
    return draft->stamps.count;
}

// Null if it is past a limit, or too far off for a client to place.
static WirePatch *add_patch(BackdropDraft *draft, CellGrid grid, Cell first, uint64_t cell_count)
{
    WirePatch patch = DROVER__V1__PATCH__INIT;
    patch.x = (float)(grid.x + (double)first.column * grid.step_x);
    patch.y = (float)(grid.y + (double)first.row * grid.step_y);
    patch.step_x = (float)grid.step_x;
    patch.step_y = (float)grid.step_y;
    patch.tint = grid.tint;
    patch.above = grid.above;
    if (!backdrop_is_placeable(&patch) ||
        !backdrop_has_room(draft, draft->cell_count += cell_count, LIMIT_BACKDROP_CELLS, "tiles") ||
        !backdrop_has_room(draft, draft->patches[0].count + draft->patches[1].count + 1,
                           LIMIT_BACKDROP_PATCHES, "layers and objects")) {
        return NULL;
    }
    patch.n_cells = cell_count;
    patch.cells = ARENA_NEW(&draft->arena, uint32_t, cell_count);
    WirePatch *kept = arena_copy(&draft->arena, &patch, sizeof patch);
    ARRAY_PUSH(&draft->patches[grid.above], kept);
    return kept;
}

void backdrop_add_fill(BackdropDraft *draft, CellGrid grid, uint32_t columns, uint32_t rows,
                       uint32_t stamp)
{
    assert(columns > 0 && rows > 0);
    WirePatch *patch = stamp ? add_patch(draft, grid, (Cell){0}, 1) : NULL;
    if (patch) {
        patch->columns = columns;
        patch->rows = rows;
        patch->cells[0] = stamp;
    }
}

// The corners of the least rectangle that holds the sorted cells.
static void find_corners(const Cell *cells, uint32_t count, Cell *first, Cell *last)
{
    *first = cells[0];
    *last = cells[count - 1];
    for (uint32_t i = 0; i < count; i++) {
        first->column = cells[i].column < first->column ? cells[i].column : first->column;
        last->column = cells[i].column > last->column ? cells[i].column : last->column;
    }
}

static void add_rectangle(BackdropDraft *draft, CellGrid grid, const Cell *cells, uint32_t count)
{
    Cell first, last;
    find_corners(cells, count, &first, &last);
    int64_t columns = last.column - first.column + 1, rows = last.row - first.row + 1;
    WirePatch *patch = add_patch(draft, grid, first, (uint64_t)(columns * rows));
    if (!patch) {
        return;
    }
    patch->columns = (uint32_t)columns;
    patch->rows = (uint32_t)rows;
    for (const Cell *cell = cells; cell < cells + count; cell++) {
        patch->cells[(cell->row - first.row) * columns + cell->column - first.column] = cell->stamp;
    }
}

static int compare_cells(const void *a, const void *b)
{
    const Cell *left = a, *right = b;
    return left->row != right->row
               ? (left->row > right->row) - (left->row < right->row)
               : (left->column > right->column) - (left->column < right->column);
}

void backdrop_add_cells(BackdropDraft *draft, CellGrid grid, Cells *cells)
{
    if (cells->count == 0) {
        return;
    }
    // To draw from the far side is to draw in the usual order on a mirrored grid.
    grid.step_x *= grid.from_right ? -1 : 1;
    grid.step_y *= grid.from_bottom ? -1 : 1;
    Cell *items = cells->items;
    for (uint32_t i = 0; i < cells->count; i++) {
        items[i].column *= grid.from_right ? -1 : 1;
        items[i].row *= grid.from_bottom ? -1 : 1;
    }
    qsort(items, cells->count, sizeof *items, compare_cells);

    Cell first, last;
    find_corners(items, cells->count, &first, &last);
    double area = (double)(last.column - first.column + 1) * (double)(last.row - first.row + 1);
    bool is_dense = area <= (double)cells->count * MOST_CELLS_FOR_A_STAMP;
    for (uint32_t start = 0, end = 1; start < cells->count; end++) {
        if (end == cells->count ||
            (!is_dense && (items[end].row != items[start].row ||
                           items[end].column - items[end - 1].column > LONGEST_GAP_IN_A_RUN))) {
            add_rectangle(draft, grid, items + start, end - start);
            start = end;
        }
    }
}

uint32_t backdrop_add_look(BackdropDraft *draft, uint32_t first_look, uint32_t stamp, Colour tint)
{
    for (uint32_t i = 0; i < draft->looks.count; i++) {
        if (draft->looks.items[i]->stamp == stamp && draft->looks.items[i]->tint == tint) {
            return draft->looks.items[i]->look;
        }
    }
    WireTileLook look = DROVER__V1__TILE_LOOK__INIT;
    look.look = first_look + draft->looks.count;
    look.stamp = stamp;
    look.tint = tint;
    if (look.look >= LOOK_NUMBERS) {
        return 0;
    }
    ARRAY_PUSH(&draft->looks, arena_copy(&draft->arena, &look, sizeof look));
    return look.look;
}

bool backdrop_is_empty(const BackdropDraft *draft)
{
    return draft->passed_limit || (draft->stamps.count == 0 && draft->background == NO_COLOUR);
}

void backdrop_pack(const BackdropDraft *draft, Bytes *bytes)
{
    ARRAY(WirePatch *) patches = {0};
    for (int above = 0; above < 2; above++) {
        for (uint32_t i = 0; i < draft->patches[above].count; i++) {
            ARRAY_PUSH(&patches, draft->patches[above].items[i]);
        }
    }
    WireBackdrop wire = DROVER__V1__BACKDROP__INIT;
    wire.sheets = draft->sheets.items;
    wire.n_sheets = draft->sheets.count;
    wire.stamps = draft->stamps.items;
    wire.n_stamps = draft->stamps.count;
    wire.patches = patches.items;
    wire.n_patches = patches.count;
    wire.looks = draft->looks.items;
    wire.n_looks = draft->looks.count;
    wire.background = draft->background;
    wire.shows_walls = draft->shows_walls;
    codec_pack(&wire.base, bytes);
    ARRAY_FREE(&patches);
}

void backdrop_free(BackdropDraft *draft)
{
    ARRAY_FREE(&draft->sheets);
    ARRAY_FREE(&draft->stamps);
    ARRAY_FREE(&draft->patches[0]);
    ARRAY_FREE(&draft->patches[1]);
    ARRAY_FREE(&draft->looks);
    int_map_free(&draft->stamp_numbers);
    arena_free(&draft->arena);
}
