// An SVG file must be only a picture: nothing in it may run, and nothing may be fetched.
//
// Editors add much of their own, in their own namespaces, and no renderer reads that. So this
// refuses what is known to act, and lets the rest be. Clients draw SVG in ways that can neither run
// nor fetch, so the check is the first of two guards, and the one that can tell the designer.

#include <expat.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"
#include "base/memory.h"
#include "media/svg_graph.h"
#include "media/svg_links.h"
#include "media/xml_position.h"

// Expat gives a name as its namespace, this separator, and its local part.
#define SEPARATOR "|"
#define SVG_NAMESPACE "http://www.w3.org/2000/svg" SEPARATOR
#define XHTML_NAMESPACE "http://www.w3.org/1999/xhtml" SEPARATOR
#define XML_BASE "http://www.w3.org/XML/1998/namespace" SEPARATOR "base"

#define ILLUSTRATOR_ADVICE "; in Illustrator, save without its editing capabilities"

typedef struct Svg {
    XML_Parser parser;
    ArtFile *file;
    Error *error;
    bool is_refused, is_in_style, has_declarations;
    uint32_t depth;
    uint64_t held_pixels;
    Bytes style;
    SvgGraph graph;
} Svg;

static const struct {
    const char *name;
    double pixels;
} UNITS[] = {{"", 1},    {"px", 1},         {"pt", 96 / 72.0}, {"pc", 16},
             {"in", 96}, {"cm", 96 / 2.54}, {"mm", 96 / 25.4}, {"em", 16}};

// Stops at the first check that fails, and adds the line to its error.
static void insist(Svg *svg, bool holds, const Error *cause)
{
    if (!holds && !svg->is_refused) {
        svg->is_refused = true;
        error_set(svg->error, "on line %u, %s", xml_position(svg->parser).line, cause->message);
        XML_StopParser(svg->parser, XML_FALSE);
    }
}

static const char *local_part(const char *name)
{
    const char *separator = strrchr(name, SEPARATOR[0]);
    return separator ? separator + 1 : name;
}

static const char *find_attribute(const char **attributes, const char *name)
{
    while (*attributes && strcmp(*attributes, name) != 0) {
        attributes += 2;
    }
    return *attributes ? attributes[1] : "";
}

// NAN for one that is missing, or relative, such as "100%".
static double read_length(const char *text)
{
    char *unit;
    double number = strtod(text, &unit);
    for (size_t i = 0; unit > text && i < COUNT_OF(UNITS); i++) {
        if (strcasecmp(unit, UNITS[i].name) == 0) {
            return number * UNITS[i].pixels;
        }
    }
    return NAN;
}

static bool read_sides(ArtFile *file, const char **attributes, Error *error)
{
    double box[4];
    const char *at = find_attribute(attributes, "viewBox");
    for (size_t i = 0; i < COUNT_OF(box); i++) {
        char *end;
        box[i] = strtod(at + strspn(at, " ,"), &end);
        at = end;
    }
    double width = read_length(find_attribute(attributes, "width"));
    double height = read_length(find_attribute(attributes, "height"));
    if ((isnan(width) || isnan(height)) && !(box[2] > 0 && box[3] > 0)) {
        return error_set(error, "it needs a \"viewBox\", or a \"width\" and a \"height\"");
    }
    if (isnan(width)) {
        width = isnan(height) ? box[2] : height * box[2] / box[3];
    }
    if (isnan(height)) {
        height = width * box[3] / box[2];
    }
    if (!media_check_sides(width, height, error)) {
        return false;
    }
    file->width = (uint32_t)fmax(1, round(width));
    file->height = (uint32_t)fmax(1, round(height));
    return true;
}

// Inkscape's `only_selected` is none.
static bool is_event(const char *name)
{
    return strncasecmp(name, "on", 2) == 0 && !strpbrk(name, "_-");
}

static bool is_link(const char *name)
{
    return strcasecmp(name, "href") == 0 || strcasecmp(name, "src") == 0;
}

static bool check_attribute(Svg *svg, const char *name, const char *value, Error *error)
{
    const char *local = local_part(name);
    if (is_event(local)) {
        return error_set(error, "the attribute \"%.80s\" would run a script", local);
    }
    if (is_link(local) || strcmp(name, XML_BASE) == 0) {
        return svg_check_link(value, &svg->held_pixels, error);
    }
    if (strcmp(name, "attributeName") == 0) {
        const char *target = strchr(value, ':') ? strrchr(value, ':') + 1 : value;
        target += strspn(target, " ");
        return !(is_event(target) || strcasestr(target, "href")) ||
               error_set(error, "an animation sets \"%.80s\", which could run or fetch", value);
    }
    return local != name || svg_check_style(value, error);
}

static bool check_element(Svg *svg, const char *name, const char **attributes, Error *error)
{
    const char *local = local_part(name);
    if (svg->depth == 1 && strcmp(name, SVG_NAMESPACE "svg") != 0) {
        return error_set(error, "it must begin with <svg xmlns=\"http://www.w3.org/2000/svg\">");
    }
    if (svg->depth > LIMIT_SVG_DEPTH) {
        return error_set(error, "its elements are past the limit of %d deep", LIMIT_SVG_DEPTH);
    }
    if (strcasecmp(local, "script") == 0 || strcasecmp(local, "handler") == 0) {
        return error_set(error, "<%s> would run a script", local);
    }
    if (strcasecmp(local, "foreignObject") == 0 || strstr(name, XHTML_NAMESPACE) == name) {
        return error_set(error,
                         "<%.80s> holds a web page, which could run or fetch; in Figma, "
                         "flatten background blurs and angular gradients" ILLUSTRATOR_ADVICE,
                         local);
    }
    if (svg->is_in_style) {
        return error_set(error, "<style> may hold only text");
    }
    for (const char **at = attributes; *at; at += 2) {
        if (!check_attribute(svg, at[0], at[1], error)) {
            return false;
        }
    }
    return svg->depth > 1 || read_sides(svg->file, attributes, error);
}

static bool add_to_graph(Svg *svg, const char *name, const char **attributes, Error *error)
{
    bool fits =
        svg_graph_begin(&svg->graph, local_part(name), xml_position(svg->parser).line, error);
    for (const char **at = attributes; *at; at += 2) {
        const char *local = local_part(at[0]);
        if (local == at[0] || is_link(local)) {
            char *plain = svg_without_escapes(at[1]);
            svg_graph_add_attribute(&svg->graph, local, plain);
            free(plain);
        }
    }
    return fits;
}

static void start_element(void *context, const char *name, const char **attributes)
{
    Svg *svg = context;
    Error cause;
    svg->depth++;
    insist(svg, check_element(svg, name, attributes, &cause), &cause);
    insist(svg, add_to_graph(svg, name, attributes, &cause), &cause);
    svg->is_in_style = strcmp(name, SVG_NAMESPACE "style") == 0;
}

static void take_text(void *context, const char *text, int size)
{
    Svg *svg = context;
    if (svg->is_in_style) {
        bytes_append(&svg->style, text, (size_t)size);
    } else {
        svg_graph_add_text(&svg->graph, (size_t)size);
    }
}

static void end_element(void *context, const char *name)
{
    (void)name;
    Svg *svg = context;
    if (svg->is_in_style) {
        Error cause;
        ARRAY_PUSH(&svg->style, 0);
        insist(svg, svg_check_style((const char *)svg->style.items, &cause), &cause);
        char *plain = svg_without_escapes((const char *)svg->style.items);
        svg_graph_add_sheet(&svg->graph, plain);
        free(plain);
    }
    svg_graph_end(&svg->graph);
    svg->depth--;
    svg->is_in_style = false;
    svg->style.count = 0;
}

static void take_instruction(void *context, const char *target, const char *data)
{
    (void)data;
    insist(context, strcasecmp(target, "xml-stylesheet") != 0,
           &(Error){"<?xml-stylesheet?> fetches a file"});
}

static void refuse_entity(void *context, const char *name, int is_parameter)
{
    (void)is_parameter;
    Error cause;
    error_set(&cause, "the entity \"%.80s\" is not allowed" ILLUSTRATOR_ADVICE, name);
    insist(context, false, &cause);
}

static void declare_entity(void *context, const char *name, int is_parameter, const char *value,
                           int size, const char *base, const char *system_id, const char *public_id,
                           const char *notation)
{
    (void)value, (void)size, (void)base, (void)system_id, (void)public_id, (void)notation;
    refuse_entity(context, name, is_parameter);
}

// After a parameter entity that it cannot read, expat passes over declarations that a browser may
// honour. So a DOCTYPE that has any of its own is refused, once its entities have had their say.
static void start_doctype(void *context, const char *name, const char *system_id,
                          const char *public_id, int has_declarations)
{
    (void)name, (void)system_id, (void)public_id;
    ((Svg *)context)->has_declarations = has_declarations;
}

static void end_doctype(void *context)
{
    Svg *svg = context;
    insist(svg, !svg->has_declarations, &(Error){"its DOCTYPE may declare nothing of its own"});
}

bool media_check_svg(ArtFile *file, Error *error)
{
    file->type = FILE_SVG;
    Svg svg = {.parser = XML_ParserCreateNS(NULL, SEPARATOR[0]), .file = file, .error = error};
    if (!svg.parser) {
        return error_set(error, "there is no memory to read it");
    }
    XML_SetUserData(svg.parser, &svg);
    XML_SetElementHandler(svg.parser, start_element, end_element);
    XML_SetCharacterDataHandler(svg.parser, take_text);
    XML_SetProcessingInstructionHandler(svg.parser, take_instruction);
    XML_SetDoctypeDeclHandler(svg.parser, start_doctype, end_doctype);
    XML_SetEntityDeclHandler(svg.parser, declare_entity);
    XML_SetSkippedEntityHandler(svg.parser, refuse_entity);
    if (XML_Parse(svg.parser, (const char *)file->bytes, (int)file->size, true) != XML_STATUS_OK) {
        Error cause;
        error_set(&cause, "it is not XML: %s", XML_ErrorString(XML_GetErrorCode(svg.parser)));
        insist(&svg, false, &cause);
    }
    bool is_sound = !svg.is_refused && svg_graph_check(&svg.graph, error);
    XML_ParserFree(svg.parser);
    ARRAY_FREE(&svg.style);
    svg_graph_free(&svg.graph);
    return is_sound;
}
