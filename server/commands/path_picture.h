// Draws a mesh and the paths found on it, as SVG. The caller checks the file for errors.

#pragma once

#include <stdio.h>

#include "nav/nav.h"

typedef struct PathPicture {
    FILE *file;
    double pixel_cm;
    uint32_t path_count;
} PathPicture;

PathPicture path_picture_begin(FILE *file, Nav *nav, Vec2 world_size, float radius);
void path_picture_add(PathPicture *picture, NavQuery query, NavPath path);
void path_picture_end(const PathPicture *picture);
