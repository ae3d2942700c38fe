// All widgets are in one list, sorted by player and then by id, so a screen is a run of it. The
// view has a copy of each screen, which is made again only when a widget of it has changed.

#include "world/screen/widgets.h"

#include "base/hash.h"
#include "base/memory.h"
#include "world/actor/actor.h"
#include "world/game/players.h"

enum {
    MOST_TEXT_BYTES = WIDGET_TEXTS * (LIMIT_NAME_BYTES + 1) + LIMIT_TEXT_BYTES
};

STATE_TYPES_BEGIN
// All of a widget but its texts.
typedef struct Figures {
    double value, max;
    Colour colour;
    uint32_t disabled; // a bit for each option
    uint16_t cell_count, option_count;
    uint8_t type, place, columns;
    bool is_headed;
} Figures;

typedef struct Shown {
    ActorId author;
    Block texts; // each with its terminator, as widget_list_texts() has them: the id first
    Figures figures;
    PlayerId player;
    uint32_t spare;
} Shown;
STATE_TYPES_END

typedef struct Widgets {
    ARRAY(Shown) list;
    ARRAY(PlayerId) changed;   // whose screens, since the last view
    IntMap is_changed;         // the same
    ARRAY(ViewScreen) screens; // the view's
} Widgets;

static Widgets *widgets_of(const World *world)
{
    return world->states[SYSTEM_WIDGETS];
}

static int compare(const World *world, const Shown *shown, PlayerId player, const char *id)
{
    return shown->player != player ? (shown->player < player ? -1 : 1)
                                   : strcmp(heap_at(&world->heap, shown->texts), id);
}

// Where the widget is in the list, or would go. With an empty id, where the screen begins.
static uint32_t place_of(const World *world, PlayerId player, const char *id)
{
    const Widgets *widgets = widgets_of(world);
    uint32_t low = 0;
    for (uint32_t high = widgets->list.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (compare(world, &widgets->list.items[middle], player, id) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static Shown *find(const World *world, PlayerId player, const char *id)
{
    const Widgets *widgets = widgets_of(world);
    uint32_t at = place_of(world, player, id);
    return at < widgets->list.count && compare(world, &widgets->list.items[at], player, id) == 0
               ? &widgets->list.items[at]
               : NULL;
}

static uint32_t count_on_screen(const World *world, PlayerId player)
{
    const Widgets *widgets = widgets_of(world);
    uint32_t first = place_of(world, player, "");
    uint32_t end = first;
    while (end < widgets->list.count && widgets->list.items[end].player == player) {
        end++;
    }
    return end - first;
}

static void note_change(World *world, PlayerId player)
{
    Widgets *widgets = widgets_of(world);
    if (int_map_get(&widgets->is_changed, player) == INT_MAP_ABSENT) {
        int_map_set(&widgets->is_changed, player, true);
        ARRAY_PUSH(&widgets->changed, player);
    }
}

static Figures figures_of(const Widget *widget)
{
    Figures figures = {.value = widget->value,
                       .max = widget->max,
                       .colour = widget->colour,
                       .cell_count = (uint16_t)widget->cell_count,
                       .option_count = (uint16_t)widget->option_count,
                       .type = (uint8_t)widget->type,
                       .place = (uint8_t)widget->place,
                       .columns = (uint8_t)widget->columns,
                       .is_headed = widget->is_headed};
    for (uint32_t i = 0; i < widget->option_count; i++) {
        figures.disabled |= (uint32_t)widget->options[i].is_disabled << i;
    }
    return figures;
}

static size_t join_texts(Widget widget, char joined[MOST_TEXT_BYTES])
{
    const char **texts[WIDGET_TEXTS];
    size_t size = 0;
    for (uint32_t i = 0, count = widget_list_texts(&widget, texts); i < count; i++) {
        size_t text_size = strlen(*texts[i]) + 1;
        assert(size + text_size <= MOST_TEXT_BYTES);
        memcpy(joined + size, *texts[i], text_size);
        size += text_size;
    }
    return size;
}

// False if its texts are not those that its figures call for, which only a forged save can have.
static bool unpack(const World *world, const Shown *shown, Widget *widget)
{
    const Figures *figures = &shown->figures;
    *widget = (Widget){.type = figures->type,
                       .place = figures->place,
                       .colour = figures->colour,
                       .value = figures->value,
                       .max = figures->max,
                       .columns = figures->columns,
                       .cell_count = figures->cell_count,
                       .is_headed = figures->is_headed,
                       .option_count = figures->option_count};
    for (uint32_t i = 0; i < widget->option_count; i++) {
        widget->options[i].is_disabled = figures->disabled >> i & 1;
    }
    const char **texts[WIDGET_TEXTS];
    const char *next = heap_at(&world->heap, shown->texts);
    const char *end = next + shown->texts.size;
    for (uint32_t i = 0, count = widget_list_texts(widget, texts); i < count; i++) {
        const char *terminator = memchr(next, '\0', (size_t)(end - next));
        if (!terminator) {
            return false;
        }
        *texts[i] = next;
        next = terminator + 1;
    }
    return next == end;
}

static uint64_t digest_of(Figures figures, const char *texts, size_t size)
{
    return hash_bytes(hash_bytes(size, &figures, sizeof figures), texts, size);
}

static Shown *insert(World *world, PlayerId player, const char *id)
{
    Widgets *widgets = widgets_of(world);
    uint32_t at = place_of(world, player, id);
    ARRAY_RESIZE(&widgets->list, widgets->list.count + 1);
    Shown *shown = &widgets->list.items[at];
    memmove(shown + 1, shown, (widgets->list.count - 1 - at) * sizeof *shown);
    *shown = (Shown){.player = player};
    return shown;
}

bool widgets_show(World *world, PlayerId player, const Widget *widget, ActorId author)
{
    assert(widget_is_sound(widget));
    Shown *shown = find(world, player, widget->id);
    if (!shown && count_on_screen(world, player) == LIMIT_WIDGETS) {
        return false;
    }
    shown = shown ? shown : insert(world, player, widget->id);
    shown->author = author;
    Figures figures = figures_of(widget);
    char texts[MOST_TEXT_BYTES];
    size_t size = join_texts(*widget, texts);
    if (digest_of(figures, texts, size) !=
        digest_of(shown->figures, heap_at(&world->heap, shown->texts), shown->texts.size)) {
        shown->figures = figures;
        heap_store(&world->heap, &shown->texts, texts, size);
        note_change(world, player);
    }
    return true;
}

static void remove_at(World *world, uint32_t index)
{
    Widgets *widgets = widgets_of(world);
    note_change(world, widgets->list.items[index].player);
    heap_free(&world->heap, &widgets->list.items[index].texts);
    ARRAY_REMOVE(&widgets->list, index);
}

void widgets_remove(World *world, PlayerId player, const char *id)
{
    const Shown *shown = find(world, player, id);
    if (shown) {
        remove_at(world, (uint32_t)(shown - widgets_of(world)->list.items));
    }
}

bool widgets_find(const World *world, PlayerId player, const char *id, Widget *widget)
{
    const Shown *shown = find(world, player, id);
    shown = shown ? shown : find(world, EVERYONE, id);
    return shown && unpack(world, shown, widget);
}

static void clear_leavers_screen(World *world, const Input *input)
{
    if (input->type == INPUT_LEAVE && input->player != EVERYONE) {
        uint32_t first = place_of(world, input->player, "");
        for (uint32_t i = count_on_screen(world, input->player); i-- > 0;) {
            remove_at(world, first + i);
        }
    }
}

// A script that starts afresh would not know what to take away.
static void clear_the_last_round(World *world)
{
    Widgets *widgets = widgets_of(world);
    for (uint32_t i = widgets->list.count; i-- > 0;) {
        if (actor_resolve(world, widgets->list.items[i].author) == NO_SLOT) {
            remove_at(world, i);
        }
    }
}

static void empty_screen(ViewScreen *screen)
{
    for (uint32_t i = 0; i < screen->count; i++) {
        free((Widget *)screen->widgets[i].widget);
    }
    *screen = (ViewScreen){.player = screen->player};
}

static void fill_screen(const World *world, ViewScreen *screen)
{
    uint32_t first = place_of(world, screen->player, "");
    screen->count = count_on_screen(world, screen->player);
    for (uint32_t i = 0; i < screen->count; i++) {
        const Shown *shown = &widgets_of(world)->list.items[first + i];
        Widget widget;
        bool is_whole = unpack(world, shown, &widget);
        assert(is_whole);
        uint64_t digest = digest_of(shown->figures, widget.id, shown->texts.size);
        screen->widgets[i] = (ViewWidget){widget_copy(&widget), digest};
        screen->digest = hash_combine(screen->digest, digest);
    }
}

static void publish_screen(World *world, View *view, PlayerId player)
{
    Widgets *widgets = widgets_of(world);
    uint32_t at = view_screen_index(view, player);
    if (at == widgets->screens.count || widgets->screens.items[at].player != player) {
        ARRAY_RESIZE(&widgets->screens, widgets->screens.count + 1);
        ViewScreen *gap = &widgets->screens.items[at];
        memmove(gap + 1, gap, (widgets->screens.count - 1 - at) * sizeof *gap);
        *gap = (ViewScreen){.player = player};
    }
    ViewScreen *screen = &widgets->screens.items[at];
    empty_screen(screen);
    fill_screen(world, screen);
    if (screen->count == 0) {
        ARRAY_REMOVE(&widgets->screens, at);
    }
    view->screens = widgets->screens.items;
    view->screen_count = widgets->screens.count;
}

static void widgets_publish(World *world, View *view)
{
    Widgets *widgets = widgets_of(world);
    for (uint32_t i = 0; i < widgets->changed.count; i++) {
        publish_screen(world, view, widgets->changed.items[i]);
        int_map_remove(&widgets->is_changed, widgets->changed.items[i]);
    }
    widgets->changed.count = 0;
}

static bool widgets_restored(World *world, Error *error)
{
    const Widgets *widgets = widgets_of(world);
    for (uint32_t i = 0; i < widgets->list.count; i++) {
        const Shown *shown = &widgets->list.items[i];
        Widget widget;
        if (!unpack(world, shown, &widget) || !widget_is_sound(&widget) ||
            (shown->player != EVERYONE && !player_find(world, shown->player)) ||
            (i > 0 && compare(world, shown - 1, shown->player, widget.id) >= 0) ||
            (i >= LIMIT_WIDGETS && shown[-LIMIT_WIDGETS].player == shown->player)) {
            return state_refuse(error, "widgets");
        }
        note_change(world, shown->player);
    }
    return true;
}

static void widgets_close(World *world)
{
    Widgets *widgets = widgets_of(world);
    for (uint32_t i = 0; i < widgets->screens.count; i++) {
        empty_screen(&widgets->screens.items[i]);
    }
    ARRAY_FREE(&widgets->screens);
    ARRAY_FREE(&widgets->changed);
    int_map_free(&widgets->is_changed);
}

static const StateRule SHOWN_RULES[] = {
    {RULE_ID(Shown, author)},
    {RULE_BLOCK(Shown, texts, char, MOST_TEXT_BYTES, NULL)},
    {RULE_WHOLE(Shown, figures.cell_count, 0, WIDGET_CELLS)},
    {RULE_WHOLE(Shown, figures.option_count, 0, LIMIT_MENU_OPTIONS)},
    {RULE_FLAG(Shown, figures.is_headed)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_ARRAY(1, Widgets, list), .rules = SHOWN_RULES},
    {0},
};

const System WIDGETS_SYSTEM = {
    .id = SYSTEM_WIDGETS,
    .size = sizeof(Widgets),
    .fields = FIELDS,
    .close = widgets_close,
    .restored = widgets_restored,
    .scene_loading = clear_the_last_round,
    .input = clear_leavers_screen,
    .publish = widgets_publish,
};
