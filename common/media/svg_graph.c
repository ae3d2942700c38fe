// A node is an element or a name. An element leads to its children and to the names that it has or
// refers to. A name leads to the elements that have it as their id, or that its rules refer to.

#include "media/svg_graph.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/hash.h"
#include "base/memory.h"

#define SPACES " \t\r\n\f"

enum {
    ROOT = 0,
    NO_EDGE = UINT32_MAX >> 1,
    // Of a path's data, or of text. A marker may be drawn for every second one.
    BYTES_FOR_AN_ELEMENT = 64,
};

typedef enum Role {
    ROLE_NAME,
    ROLE_PLAIN,
    ROLE_COPY,     // its `href` is drawn in its place
    ROLE_PATTERN,  // the same, and it is drawn for each shape that inherits it
    ROLE_MARKER,   // drawn for each corner of those
    ROLE_GRADIENT, // draws nothing of its own
} Role;

static const struct {
    const char *name;
    Role role;
} ROLES[] = {{"use", ROLE_COPY},
             {"feImage", ROLE_COPY},
             {"filter", ROLE_COPY},
             {"pattern", ROLE_PATTERN},
             {"marker", ROLE_MARKER},
             {"linearGradient", ROLE_GRADIENT},
             {"radialGradient", ROLE_GRADIENT}};

typedef struct SvgNode {
    Role role;
    uint32_t line, bytes, first_edge;
    // The sums, once it `is_summed`. Doubles cannot overflow.
    double shapes; // that inherit from it
    double cost;   // those, and all that is drawn for them
    uint32_t height;
    bool is_summed, is_inherited;
} SvgNode;

typedef struct SvgEdge {
    uint32_t to, next;
    bool is_style; // or else it leads to a part
} SvgEdge;

void svg_graph_free(SvgGraph *graph)
{
    ARRAY_FREE(&graph->nodes);
    ARRAY_FREE(&graph->edges);
    ARRAY_FREE(&graph->open);
    int_map_free(&graph->names);
}

static uint32_t add_node(SvgGraph *graph, Role role, unsigned long line)
{
    ARRAY_PUSH(&graph->nodes,
               (SvgNode){.role = role, .line = (uint32_t)line, .first_edge = NO_EDGE});
    return graph->nodes.count - 1;
}

static void add_edge(SvgGraph *graph, uint32_t from, uint32_t to, bool is_style)
{
    uint32_t *first = &graph->nodes.items[from].first_edge;
    ARRAY_PUSH(&graph->edges, (SvgEdge){to, *first, is_style});
    *first = graph->edges.count - 1;
}

// The sorts are '#' for an id, and for selectors '.', '=' (an id), ' ' (an element) and '*'. A link
// may write any byte as `%61`.
static uint32_t find_name(SvgGraph *graph, char sort, const char *name, size_t length)
{
    uint64_t key = (uint8_t)sort;
    for (size_t i = 0; i < length; i++) {
        bool is_encoded = name[i] == '%' && i + 2 < length && isxdigit((uint8_t)name[i + 1]) &&
                          isxdigit((uint8_t)name[i + 2]);
        key =
            hash_combine(key, is_encoded ? strtoul((char[]){name[i + 1], name[i + 2], 0}, NULL, 16)
                                         : (uint8_t)name[i]);
        i += is_encoded ? 2 : 0;
    }
    uint32_t node = int_map_get(&graph->names, key);
    if (node == INT_MAP_ABSENT) {
        node = add_node(graph, ROLE_NAME, 0);
        int_map_set(&graph->names, key, node);
    }
    return node;
}

static uint32_t innermost(const SvgGraph *graph)
{
    assert(graph->open.count > 0);
    return graph->open.items[graph->open.count - 1];
}

static bool refuse_size(Error *error)
{
    return error_set(error, "it is past the limit of %d elements, counting each copy of one",
                     LIMIT_SVG_ELEMENTS);
}

bool svg_graph_begin(SvgGraph *graph, const char *name, unsigned long line, Error *error)
{
    Role role = ROLE_PLAIN;
    for (size_t i = 0; i < COUNT_OF(ROLES); i++) {
        role = strcmp(name, ROLES[i].name) == 0 ? ROLES[i].role : role;
    }
    uint32_t element = add_node(graph, role, line);
    if (element != ROOT) {
        add_edge(graph, innermost(graph), element, false);
    }
    ARRAY_PUSH(&graph->open, element);
    add_edge(graph, element, find_name(graph, ' ', name, strlen(name)), true);
    add_edge(graph, element, find_name(graph, '*', "", 0), true);
    return ++graph->elements <= LIMIT_SVG_ELEMENTS || refuse_size(error);
}

void svg_graph_end(SvgGraph *graph)
{
    assert(graph->open.count > 0);
    graph->open.count--;
}

// The node for the `url(#id)` that the text begins with, or else ROOT.
static uint32_t read_url(SvgGraph *graph, const char *text)
{
    graph->inherits_all |=
        strncasecmp(text, "inherit", 7) == 0 || strncasecmp(text, "var(", 4) == 0;
    if (strncasecmp(text, "url(", 4) != 0) {
        return ROOT;
    }
    text += 4 + strspn(text + 4, SPACES "\"'");
    return *text == '#' ? find_name(graph, '#', text + 1, strcspn(text + 1, SPACES "\"'()")) : ROOT;
}

static void add_classes(SvgGraph *graph, uint32_t element, const char *list)
{
    while (*(list += strspn(list, SPACES))) {
        size_t length = strcspn(list, SPACES);
        add_edge(graph, element, find_name(graph, '.', list, length), true);
        list += length;
    }
}

void svg_graph_add_attribute(SvgGraph *graph, const char *name, const char *value)
{
    uint32_t element = innermost(graph);
    Role role = graph->nodes.items[element].role;
    value += strspn(value, SPACES);
    size_t word = strcspn(value, SPACES);
    if (strcmp(name, "d") == 0 || strcmp(name, "points") == 0) {
        svg_graph_add_text(graph, strlen(value));
    } else if (strcmp(name, "class") == 0) {
        add_classes(graph, element, value);
    } else if (strcmp(name, "id") == 0 && role != ROLE_GRADIENT) {
        add_edge(graph, find_name(graph, '#', value, word), element, false);
        add_edge(graph, element, find_name(graph, '=', value, word), true);
    } else if (strcmp(name, "href") != 0) {
        for (const char *at = value; *at; at++) {
            uint32_t target = read_url(graph, at);
            if (target != ROOT) {
                add_edge(graph, element, target, true);
            }
        }
    } else if (value[0] == '#' && (role == ROLE_COPY || role == ROLE_PATTERN)) {
        add_edge(graph, element, find_name(graph, '#', value + 1, word - 1), false);
    }
}

void svg_graph_add_text(SvgGraph *graph, size_t size)
{
    graph->nodes.items[innermost(graph)].bytes += (uint32_t)size;
}

// It goes by the last word, so `g > rect.rim` counts as `.rim`. Anything harder matches all.
static uint32_t read_selector(SvgGraph *graph, const char *start, const char *end)
{
    while (end > start && strchr(SPACES, end[-1])) {
        end--;
    }
    const char *word = end;
    while (word > start && (isalnum((uint8_t)word[-1]) || strchr("-_", word[-1]))) {
        word--;
    }
    const char *before = word > start ? word - 1 : " ";
    if (word == end || !strchr(SPACES ".#>+~/", *before)) {
        return find_name(graph, '*', "", 0);
    }
    return find_name(graph, *before == '.' ? '.' : *before == '#' ? '=' : ' ', word, end - word);
}

// Makes a node for a rule's declarations, to which each of its selectors leads.
static uint32_t add_rule(SvgGraph *graph, const char *selectors, const char *end)
{
    uint32_t rule = add_node(graph, ROLE_NAME, 0);
    for (const char *start = selectors; start <= end;) {
        const char *comma = start + strcspn(start, ",{");
        add_edge(graph, read_selector(graph, start, comma), rule, false);
        start = comma + 1;
    }
    return rule;
}

void svg_graph_add_sheet(SvgGraph *graph, const char *sheet)
{
    const char *after_brace = sheet, *selectors = NULL, *selectors_end = NULL;
    uint32_t rule = ROOT;
    for (const char *at = sheet; *at; at++) {
        uint32_t target = read_url(graph, at);
        if (*at == '{' || *at == '}') {
            selectors = *at == '{' ? after_brace : NULL;
            selectors_end = at;
            after_brace = at + 1;
            rule = ROOT;
        } else if (target != ROOT) {
            if (rule == ROOT) {
                rule = selectors ? add_rule(graph, selectors, selectors_end)
                                 : find_name(graph, '*', "", 0);
            }
            add_edge(graph, rule, target, false);
        }
    }
}

static void add_up(const SvgGraph *graph, SvgNode *node)
{
    bool is_element = node->role != ROLE_NAME;
    uint32_t own = is_element ? 1 + node->bytes / BYTES_FOR_AN_ELEMENT : 0;
    double for_each_shape = 0;
    node->shapes = node->cost = own;
    node->is_inherited = node->role == ROLE_PATTERN || node->role == ROLE_MARKER;
    for (uint32_t i = node->first_edge; i != NO_EDGE; i = graph->edges.items[i].next) {
        const SvgEdge *edge = &graph->edges.items[i];
        const SvgNode *to = &graph->nodes.items[edge->to];
        if (edge->is_style && (to->is_inherited || graph->inherits_all)) {
            for_each_shape += to->cost;
        } else {
            node->cost += to->cost;
        }
        node->shapes += edge->is_style ? 0 : to->shapes;
        node->is_inherited |= !is_element && to->is_inherited;
        node->height = to->height > node->height ? to->height : node->height;
    }
    node->cost += node->shapes * for_each_shape;
    node->cost *= node->role == ROLE_MARKER ? BYTES_FOR_AN_ELEMENT / 2.0 : 1;
    node->height += is_element;
    node->is_summed = true;
}

// `depth` counts the elements above it. A ring of references is endlessly deep.
static bool sum(SvgGraph *graph, uint32_t index, uint32_t depth, uint32_t *line, Error *error)
{
    SvgNode *node = &graph->nodes.items[index];
    bool is_element = node->role != ROLE_NAME;
    if (depth + (node->is_summed ? node->height : is_element) > LIMIT_SVG_DEPTH) {
        return error_set(error,
                         "its references lead past the limit of %d deep, or round in a circle",
                         LIMIT_SVG_DEPTH);
    }
    if (node->is_summed) {
        return true;
    }
    for (uint32_t i = node->first_edge; i != NO_EDGE; i = graph->edges.items[i].next) {
        *line = is_element ? node->line : *line;
        if (!sum(graph, graph->edges.items[i].to, depth + is_element, line, error)) {
            return false;
        }
    }
    add_up(graph, node);
    *line = is_element ? node->line : *line;
    return node->cost <= LIMIT_SVG_ELEMENTS || refuse_size(error);
}

bool svg_graph_check(SvgGraph *graph, Error *error)
{
    assert(graph->nodes.count > 0 && graph->open.count == 0);
    uint32_t line = 0;
    return sum(graph, ROOT, 0, &line, error) ||
           error_set(error, "on line %u, %s", line, error->message);
}
