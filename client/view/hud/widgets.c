// Each widget is painted twice: first with no ink, to learn its size. A region whose widgets do not
// fit is drawn smaller until they do, since a window has nothing to scroll with.

#include "view/hud/widgets.h"

#include <stdio.h>

#include "view/hud/panel.h"

enum {
    DIGITS = 9,
    MOST_TEXT_LINES = 16,
};

static const float PADDING = 12, GAP = 6;
static const float TITLE_HEIGHT = 22, ROW_HEIGHT = 20, OPTION_HEIGHT = 32, COLUMN_GAP = 16;
static const float SIDE_WIDTH = 250, MIDDLE_WIDTH = 380, LEAST_WIDTH = 150;
static const float TOP = 70, MINIMAP_HEIGHT = 182;

// Where a widget goes: from the brush's origin, rightward and down.
typedef struct Sheet {
    Font *font;
    Brush brush;
    bool has_ink;
    float width; // the most while measuring, and then what the widget was given
    const WidgetRoom *room;
    uint32_t options_before; // in earlier menus
    Targets *targets;
    Brush screen;
} Sheet;

// Returns the text's width.
static float put(const Sheet *sheet, Vec2 at, TextStyle style, const char *text)
{
    return sheet->has_ink ? font_draw(sheet->font, sheet->brush, at, style, text)
                          : font_measure(sheet->font, sheet->brush, style, text);
}

static void put_box(const Sheet *sheet, Box box, float corner_radius, Colour colour)
{
    if (sheet->has_ink) {
        brush_box(sheet->brush, box, corner_radius, colour);
    }
}

// Lightened, so that even a dark colour reads on a panel.
static Colour ink_of(const Widget *widget, Colour usual)
{
    return widget->colour ? colour_lit(widget->colour, 0.3f) : usual;
}

// Each of these returns the size that the widget needs.

static Vec2 paint_title(const Sheet *sheet, const Widget *widget)
{
    TextStyle style = {14, ink_of(widget, COLOUR_ACCENT), .bold = true, .max_width = sheet->width};
    return widget->label[0] ? (Vec2){put(sheet, (Vec2){0, 9}, style, widget->label), TITLE_HEIGHT}
                            : (Vec2){0, 0};
}

static Vec2 paint_text(const Sheet *sheet, const Widget *widget)
{
    Vec2 size = paint_title(sheet, widget);
    TextStyle style = {15, ink_of(widget, COLOUR_TEXT), .max_width = sheet->width};
    const char *rest = widget->text;
    for (int i = 0; i < MOST_TEXT_LINES && *rest; i++) {
        char paragraph[LIMIT_TEXT_BYTES + 1], line[sizeof paragraph];
        snprintf(paragraph, sizeof paragraph, "%.*s", (int)strcspn(rest, "\n"), rest);
        rest +=
            font_wrap(sheet->font, sheet->brush, style, paragraph, line, sizeof line) - paragraph;
        rest += *rest == '\n';
        size.x = float_max(size.x, put(sheet, (Vec2){0, size.y + 10}, style, line));
        size.y += ROW_HEIGHT;
    }
    return size;
}

// A label at the left and a figure at the right. Returns the width that they need.
static float put_pair(const Sheet *sheet, const char *label, TextStyle style, const char *figure)
{
    style.align = ALIGN_RIGHT;
    style.max_width = sheet->width;
    float width = put(sheet, (Vec2){sheet->width, 10}, style, figure);
    TextStyle quiet = {13, COLOUR_TEXT, .max_width = float_max(sheet->width - width - GAP, 1)};
    return label[0] ? width + COLUMN_GAP + put(sheet, (Vec2){0, 10}, quiet, label) : width;
}

static Vec2 paint_counter(const Sheet *sheet, const Widget *widget)
{
    char figure[WIDGET_NUMBER_BYTES];
    TextStyle style = {19, ink_of(widget, COLOUR_ACCENT), .bold = true};
    float width = put_pair(sheet, widget->label, style, widget_spell_number(widget->value, figure));
    return (Vec2){width, ROW_HEIGHT};
}

static Vec2 paint_bar(const Sheet *sheet, const Widget *widget)
{
    char value[WIDGET_NUMBER_BYTES], max[WIDGET_NUMBER_BYTES], figure[3 * WIDGET_NUMBER_BYTES] = "";
    if (widget->max != 1) {
        snprintf(figure, sizeof figure, "%s / %s", widget_spell_number(widget->value, value),
                 widget_spell_number(widget->max, max));
    }
    float width =
        put_pair(sheet, widget->label, (TextStyle){12, .colour = COLOUR_QUIET_TEXT}, figure);
    float top = widget->label[0] || figure[0] ? ROW_HEIGHT + 2 : 2;
    float share = (float)fmin(fmax(widget->value / widget->max, 0), 1);
    put_box(sheet, (Box){{0, top}, {sheet->width, top + 8}}, 4, 0x38FFFFFF);
    if (share > 0) {
        put_box(sheet, (Box){{0, top}, {float_max(sheet->width * share, 8), top + 8}}, 4,
                widget->colour ? widget->colour : COLOUR_ACCENT);
    }
    return (Vec2){float_max(width, LEAST_WIDTH), top + 12};
}

static TextStyle cell_style(const Widget *table, uint32_t cell)
{
    return table->is_headed && cell < table->columns ? (TextStyle){11, .colour = COLOUR_QUIET_TEXT}
                                                     : (TextStyle){13, .colour = COLOUR_TEXT};
}

static bool is_numeric(const Widget *table, uint32_t column)
{
    bool is_so = true;
    for (uint32_t i = column + table->is_headed * table->columns; i < table->cell_count;
         i += table->columns) {
        is_so &= table->cells[i][strspn(table->cells[i], "+-0123456789.:%")] == '\0';
    }
    return is_so;
}

// The widest column gives up, or takes, what the table is over or under. Returns its natural width.
static float share_width(const Sheet *sheet, const Widget *table, float widths[LIMIT_TABLE_COLUMNS])
{
    float total = COLUMN_GAP * ((float)table->columns - 1);
    for (uint32_t i = 0; i < table->cell_count; i++) {
        float *width = &widths[i % table->columns];
        float more =
            font_measure(sheet->font, sheet->brush, cell_style(table, i), table->cells[i]) + 1 -
            *width;
        *width += float_max(more, 0);
        total += float_max(more, 0);
    }
    for (float over = total - sheet->width; fabsf(over) > 0.01f;) {
        float *widest = widths;
        for (uint32_t i = 1; i < table->columns; i++) {
            widest = widths[i] > *widest ? &widths[i] : widest;
        }
        float cut = float_min(over, 8);
        *widest -= cut;
        over -= cut;
    }
    return total;
}

static Vec2 paint_table(const Sheet *sheet, const Widget *table)
{
    Vec2 size = paint_title(sheet, table);
    float widths[LIMIT_TABLE_COLUMNS] = {0};
    size.x = float_max(size.x, share_width(sheet, table, widths));
    float left = 0;
    for (uint32_t column = 0; column < table->columns; column++) {
        Align align = is_numeric(table, column) ? ALIGN_RIGHT : ALIGN_LEFT;
        Vec2 at = {left + (align == ALIGN_RIGHT ? widths[column] : 0), size.y + ROW_HEIGHT / 2};
        for (uint32_t i = column; sheet->has_ink && i < table->cell_count; i += table->columns) {
            TextStyle style = cell_style(table, i);
            style.align = align;
            style.max_width = float_max(widths[column] + 1, 1);
            put(sheet, at, style, table->cells[i]);
            at.y += ROW_HEIGHT;
        }
        left += widths[column] + COLUMN_GAP;
    }
    uint32_t rows = table->columns ? table->cell_count / table->columns : 0;
    return (Vec2){size.x, size.y + ROW_HEIGHT * (float)rows};
}

static Vec2 to_screen(const Sheet *sheet, Vec2 point)
{
    return brush_from_pixels(sheet->screen, brush_to_pixels(sheet->brush, point));
}

static Vec2 paint_menu(const Sheet *sheet, const Widget *menu)
{
    const float indent = 32;
    Vec2 size = paint_title(sheet, menu);
    for (uint32_t i = 0; i < menu->option_count; i++, size.y += OPTION_HEIGHT) {
        uint32_t number = sheet->options_before + i + 1;
        bool is_open = sheet->room->can_choose && !menu->options[i].is_disabled;
        bool is_picked = is_open && number == sheet->room->picked;
        Box box = {{0, size.y + 2}, {sheet->width, size.y + OPTION_HEIGHT - 2}};
        put_box(sheet, box, 8, is_picked ? COLOUR_ACCENT : is_open ? 0x2CFFFFFF : 0x10FFFFFF);
        TextStyle style = {14,
                           is_picked ? COLOUR_INK
                           : is_open ? COLOUR_TEXT
                                     : 0x70F7F4EA,
                           .max_width = sheet->width - indent - GAP};
        float y = size.y + OPTION_HEIGHT / 2;
        float width = put(sheet, (Vec2){indent, y}, style, menu->options[i].label);
        size.x = float_max(size.x, float_max(indent + width + PADDING, LEAST_WIDTH));
        if (number <= DIGITS && sheet->room->can_choose) {
            style.colour = colour_faded(style.colour, 0.7f);
            put(sheet, (Vec2){PADDING, y}, style, (char[]){(char)('0' + number), '\0'});
        }
        if (sheet->has_ink && sheet->room->can_choose) {
            Box target = {to_screen(sheet, box.min), to_screen(sheet, box.max)};
            ARRAY_PUSH(sheet->targets, (Target){TARGET_OPTION, number, target});
        }
    }
    return size;
}

static Vec2 (*const PAINTERS[WIDGET_TYPE_COUNT])(const Sheet *, const Widget *) = {
    paint_text, paint_counter, paint_bar, paint_table, paint_menu};

static uint32_t count_offers(const Widget *widget)
{
    return widget->type == WIDGET_MENU ? widget->option_count : 0;
}

Offer widgets_find_offer(const Screen *screen, uint64_t number)
{
    for (uint32_t i = 0; i < screen->widget_count && number > 0; i++) {
        const Widget *widget = screen->widgets[i];
        if (number <= count_offers(widget)) {
            return (Offer){widget, &widget->options[number - 1]};
        }
        number -= count_offers(widget);
    }
    return (Offer){0};
}

typedef struct Region {
    WidgetPlace place;
    Box box;
    Vec2 pull; // toward which corner of the box: from 0 to 1 along each axis
} Region;

// Of each widget's content, and of the whole stack with its padding. At a side all are one width.
static Vec2 measure(const Screen *screen, Sheet sheet, WidgetPlace place,
                    Vec2 sizes[SCREEN_WIDGETS])
{
    Vec2 whole = {0, -GAP};
    for (uint32_t i = 0; i < screen->widget_count; i++) {
        const Widget *widget = screen->widgets[i];
        if (widget->place == place) {
            sizes[i] = PAINTERS[widget->type](&sheet, widget);
            sizes[i].x = float_min(sizes[i].x + 1, sheet.width);
            whole = (Vec2){float_max(whole.x, sizes[i].x + 2 * PADDING),
                           whole.y + sizes[i].y + PADDING + GAP};
        }
    }
    for (uint32_t i = 0; i < screen->widget_count && place <= PLACE_RIGHT; i++) {
        sizes[i].x = whole.x - 2 * PADDING;
    }
    return whole;
}

// Returns the height that it took.
static float draw_region(const Screen *screen, Sheet sheet, Region region)
{
    const float least_scale = 0.1f;
    Vec2 room = vec2_subtract(region.box.max, region.box.min);
    Vec2 sizes[SCREEN_WIDGETS] = {0};
    sheet.width = room.x - 2 * PADDING;
    float height = measure(screen, sheet, region.place, sizes).y;
    if (height <= 0) {
        return 0;
    }
    float scale = float_clamp(room.y / height, least_scale, 1);
    Vec2 anchor = {region.box.min.x + room.x * region.pull.x,
                   region.box.min.y + (room.y - height * scale) * region.pull.y};
    Brush stack = brush_within(sheet.screen, anchor, (Vec2){1, 0}, scale);
    sheet.has_ink = true;
    float top = 0;
    for (uint32_t i = 0; i < screen->widget_count; i++) {
        const Widget *widget = screen->widgets[i];
        if (widget->place == region.place) {
            Vec2 size = {sizes[i].x + 2 * PADDING, sizes[i].y + PADDING};
            Vec2 corner = {-size.x * region.pull.x, top};
            brush_box(stack, (Box){corner, vec2_add(corner, size)}, 12,
                      region.place == PLACE_CENTRE ? COLOUR_PANEL | 0xFF000000 : COLOUR_PANEL);
            sheet.brush = brush_within(stack, vec2_add(corner, (Vec2){PADDING, PADDING / 2}),
                                       (Vec2){1, 0}, 1);
            // A text must wrap as it did when it was measured.
            sheet.width = widget->type == WIDGET_TEXT ? room.x - 2 * PADDING : sizes[i].x;
            PAINTERS[widget->type](&sheet, widget);
            top += size.y + GAP;
        }
        sheet.options_before += count_offers(widget);
    }
    return height * scale + GAP;
}

float widgets_draw(const Screen *screen, const Easel *easel, WidgetRoom room, Targets *targets)
{
    Sheet sheet = {easel->font, easel->screen, .room = &room, .targets = targets,
                   .screen = easel->screen};
    Vec2 end = {easel->size.x - PANEL_MARGIN, easel->size.y - PANEL_MARGIN - room.bottom_margin};
    Box left = {{PANEL_MARGIN, TOP}, {PANEL_MARGIN + SIDE_WIDTH, room.left_end}};
    Box right = {{end.x - SIDE_WIDTH, float_max(TOP, room.right_start)},
                 {end.x, easel->size.y - MINIMAP_HEIGHT}};
    draw_region(screen, sheet, (Region){PLACE_LEFT, left, {0, 0}});
    draw_region(screen, sheet, (Region){PLACE_RIGHT, right, {1, 0}});

    // The top and the bottom may each take a third, and the centre has what they leave.
    float half = float_min(MIDDLE_WIDTH / 2, easel->size.x / 2 - left.max.x - GAP);
    Box middle = {{easel->size.x / 2 - half, TOP}, {easel->size.x / 2 + half, end.y}};
    float third = (end.y - TOP) / 3;
    Box top = {middle.min, {middle.max.x, TOP + third}};
    Box bottom = {{middle.min.x, end.y - third}, middle.max};
    middle.min.y += draw_region(screen, sheet, (Region){PLACE_TOP, top, {0.5f, 0}});
    middle.max.y -= draw_region(screen, sheet, (Region){PLACE_BOTTOM, bottom, {0.5f, 1}});
    draw_region(screen, sheet, (Region){PLACE_CENTRE, middle, {0.5f, 0.5f}});
    return middle.min.y;
}
