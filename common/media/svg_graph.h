// How much there is to draw in an SVG file, once its references are followed.
//
// Ten groups that each <use> the one before ten times are a few hundred bytes, and ten thousand
// million shapes. Patterns, markers, masks and filters nest likewise. So this keeps the graph of
// who refers to whom, and sums it without expanding it. Where it cannot tell, it counts too much.

#pragma once

#include "base/array.h"
#include "base/int_map.h"
#include "media/media.h"

// A zeroed one is empty.
typedef struct SvgGraph {
    ARRAY(struct SvgNode) nodes;
    ARRAY(struct SvgEdge) edges;
    IntMap names;         // nodes, by the hash of a selector such as "#wheel", ".rim" or "rect"
    ARRAY(uint32_t) open; // the elements that have begun and not ended, the root first
    uint32_t elements;
    bool inherits_all; // a style may hand a mask, a clip or a filter down
} SvgGraph;

void svg_graph_free(SvgGraph *graph);

// In the order of the file. Names are without their namespace, and styles without their escapes.
bool svg_graph_begin(SvgGraph *graph, const char *name, unsigned long line, Error *error);
void svg_graph_add_attribute(SvgGraph *graph, const char *name, const char *value);
void svg_graph_add_text(SvgGraph *graph, size_t size);
void svg_graph_add_sheet(SvgGraph *graph, const char *sheet);
void svg_graph_end(SvgGraph *graph);

// Once the root has ended. The error names a line.
bool svg_graph_check(SvgGraph *graph, Error *error);
