// Meets YAML's syntax halfway, where people most often trip over it.

#pragma once

#include <yaml.h>

#include "scene/description.h"
#include "scene/problems.h"

// The file with spaces for the tabs that indent it, wherever that can mean only one thing.
SceneFile yaml_without_tabs(Arena *arena, const SceneFile *file);

Place yaml_place(const SceneFile *file, yaml_mark_t mark);

// Reports why the parser stopped. The latest collection starts at `last_opened`, or after it.
void yaml_report_syntax(const yaml_parser_t *parser, const SceneFile *file, size_t last_opened,
                        Problems *problems);
