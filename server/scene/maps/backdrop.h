// Gathers what a map looks like, in the form that clients get it: see backdrop.proto.

#pragma once

#include "base/array.h"
#include "base/int_map.h"
#include "proto/backdrop_codec.h"

// A cell of a grid that has a stamp.
typedef struct Cell {
    int64_t column, row;
    uint32_t stamp;
} Cell;

typedef ARRAY(Cell) Cells;

// Where a layer's cells are, and how they are drawn.
typedef struct CellGrid {
    double x, y; // of column 0 and row 0
    double step_x, step_y;
    bool from_right, from_bottom;
    Colour tint;
    bool above;
} CellGrid;

// A zeroed one is empty. Stamps are numbered from 1, so that 0 can mean none.
typedef struct BackdropDraft {
    Arena arena;
    ARRAY(WireSheet *) sheets;
    ARRAY(WireStamp *) stamps;
    ARRAY(WirePatch *) patches[2]; // under the actors, and above
    ARRAY(WireTileLook *) looks;
    IntMap stamp_numbers; // by a hash of their fields
    uint64_t cell_count;
    Colour background;
    bool shows_walls;
    const char *passed_limit; // what there was too much of, or null
    int limit;
} BackdropDraft;

// Returns its index.
uint32_t backdrop_add_sheet(BackdropDraft *draft, WireSheet sheet);
// Returns its number, which equal stamps share.
uint32_t backdrop_add_stamp(BackdropDraft *draft, WireStamp stamp);
// Sorts the cells. Where two are in one place, either may be kept.
void backdrop_add_cells(BackdropDraft *draft, CellGrid grid, Cells *cells);
// The same stamp in every cell.
void backdrop_add_fill(BackdropDraft *draft, CellGrid grid, uint32_t columns, uint32_t rows,
                       uint32_t stamp);
// Returns the number of a look, from `first_look` up, or 0 if none is left.
uint32_t backdrop_add_look(BackdropDraft *draft, uint32_t first_look, uint32_t stamp, Colour tint);
// False, from then on, once a count is past its limit.
bool backdrop_has_room(BackdropDraft *draft, uint64_t count, int limit, const char *what);

bool backdrop_is_empty(const BackdropDraft *draft);
void backdrop_pack(const BackdropDraft *draft, Bytes *bytes);
void backdrop_free(BackdropDraft *draft);
