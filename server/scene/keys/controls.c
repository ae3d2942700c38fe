// A scene's `controls`: whether players bark and place hurdles, and the buttons of its own.

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "scene/keys/tables.h"

typedef struct WrittenButton {
    const char *name, *label, *key;
} WrittenButton;

static bool read_key(Binder *binder, const Key *key, const Node *node, void *field)
{
    const char *text = node->type == NODE_SCALAR ? node->text : "";
    if (strcasecmp(text, KEY_SPACE) == 0) {
        text = KEY_SPACE;
    } else if (strlen(text) == 1) {
        text = arena_format(binder->arena, "%c", toupper((uint8_t)text[0]));
    }
    if (!controls_is_key(text)) {
        return refuse_value(binder, key->name, node, "a letter from A to Z, a digit or Space");
    }
    if (strstr("W A S D", text)) {
        problems_error(binder->problems, node->place, "W, A, S and D steer; choose another key");
        return false;
    }
    *(const char **)field = text;
    return true;
}

static bool read_label(Binder *binder, const Key *key, const Node *node, void *field)
{
    return read_text(binder, key, node, field) &&
           check_text(binder, key->name, node, LIMIT_NAME_BYTES);
}

static const Key BUTTON_KEYS[] = {
    {"name", read_name, offsetof(WrittenButton, name), .required = true},
    {"label", read_label, .offset = offsetof(WrittenButton, label), .form = FORM_TEXT},
    {"key", read_key, .offset = offsetof(WrittenButton, key), .form = FORM_KEYBOARD_KEY},
    {0},
};

static bool add_button(Binder *binder, const Node *node, GameControls *controls)
{
    WrittenButton written = {.label = "", .key = ""};
    bool fine = bind_table(binder, "button", node, BUTTON_KEYS, &written);
    if (!check_required(binder, "button", node, BUTTON_KEYS) || !fine) {
        return false;
    }
    if (controls_find_button(controls, written.name)) {
        problems_error(binder->problems, node_get(node, "name")->place,
                       "the button \"%s\" is listed twice", written.name);
        return false;
    }
    const Button *rival = written.key[0] ? controls_find_key(controls, written.key) : NULL;
    if (rival) {
        problems_error(binder->problems, node_get(node, "key")->place,
                       "the button \"%s\" has the key %s already", rival->name, written.key);
        return false;
    }
    Button *button = &controls->buttons[controls->button_count++];
    text_copy(button->name, sizeof button->name, written.name);
    text_copy(button->label, sizeof button->label, written.label[0] ? written.label : written.name);
    text_copy(button->key, sizeof button->key, written.key);
    return true;
}

// Each button that names no key gets the first of these that is free. No client has a use for them.
static void assign_keys(GameControls *controls)
{
    static const char *const SPARE[LIMIT_BUTTONS] = {"Q", "C", "V", "B", "N", "M", "U", "I"};
    const char *const *next = SPARE;
    for (uint32_t i = 0; i < controls->button_count; i++) {
        Button *button = &controls->buttons[i];
        for (; !button->key[0]; next++) {
            text_copy(button->key, sizeof button->key,
                      controls_find_key(controls, *next) ? "" : *next);
        }
    }
}

static bool read_buttons(Binder *binder, const Key *key, const Node *node, void *controls)
{
    if (node->type != NODE_LIST && node->type != NODE_EMPTY) {
        return refuse_value(binder, key->name, node, "a list, as in [{name: whistle, key: Q}]");
    }
    if (node->count > LIMIT_BUTTONS) {
        problems_error(binder->problems, node->place, "there are %u buttons, past the limit of %d",
                       node->count, LIMIT_BUTTONS);
        return false;
    }
    bool fine = true;
    for (uint32_t i = 0; i < node->count; i++) {
        fine &= add_button(binder, node->items[i], controls);
    }
    assign_keys(controls);
    return fine;
}

// Beside `bark: false`, `hurdles: false` is as natural as 0.
static bool read_hurdles(Binder *binder, const Key *key, const Node *node, void *field)
{
    int word = find_word(BOOLEANS, node);
    if (word < 0) {
        return read_int(binder, key, node, field);
    }
    *(uint32_t *)field = word % 2 ? USUAL_CONTROLS.hurdles : 0;
    return true;
}

const Key CONTROLS_KEYS[] = {
    {"bark", read_bool, offsetof(GameControls, can_bark), .fallback = "true"},
    {"hurdles", read_hurdles, offsetof(GameControls, hurdles), "3", .range = {0, LIMIT_HURDLES},
     .form = FORM_WHOLE_OR_BOOLEAN},
    {"buttons", read_buttons, .range = {0, LIMIT_BUTTONS}, .table = BUTTON_KEYS,
     .form = FORM_TABLES},
    {0},
};

// What players would lose the key of, or null.
static const char *usual_job(const GameControls *controls, const char *key)
{
    if (controls->can_bark && strcmp(key, KEY_SPACE) == 0) {
        return "barking";
    }
    return controls->hurdles > 0 && strstr("F R X", key) ? "hurdles" : NULL;
}

bool read_controls(Binder *binder, const Key *key, const Node *node, void *field)
{
    GameControls *controls = field;
    if (!read_table(binder, key, node, field)) {
        return false;
    }
    for (uint32_t i = 0; i < controls->button_count; i++) {
        const char *taken = controls->buttons[i].key;
        if (usual_job(controls, taken)) {
            problems_warn(binder->problems, node_get(node, "buttons")->items[i]->place,
                          "this button takes the key %s from %s; choose another, or turn %s off",
                          taken, usual_job(controls, taken), usual_job(controls, taken));
        }
    }
    return true;
}
