// Reads what an order's Lua file declares, and checks settings against it. It needs no world.

#pragma once

#include "world/script/runtime.h"

// Its text belongs to the runtime.
typedef struct Declaration {
    const Module *module;
    const SceneFile *file;
    const char *name, *description;
} Declaration;

// False if the file does not load, or does not declare an order.
bool order_script_open(Runtime *runtime, const OrderScript *script, Declaration *declaration,
                       ScriptFault *fault);

// The script's parameters with their defaults, sorted by name, in the arena.
PropertyList order_script_parameters(Runtime *runtime, const Declaration *declaration,
                                     Arena *arena);

// Fills the table on top of the stack with the script's defaults, and then with what `def` gives.
void order_script_fill_self(Runtime *runtime, const Declaration *declaration, const OrderDef *def);

// Reports each of the settings that the script does not take.
void order_script_check(Runtime *runtime, const Declaration *declaration, const OrderDef *def,
                        Problems *problems);

// The Bypass that the value at that index of the stack spells, or -1.
int order_script_read_bypass(lua_State *lua, int index);
// Where one of the script's functions begins.
Place order_script_place(Runtime *runtime, const Declaration *declaration, const char *function);
