// The page is blocked ground, and the cells of the mesh are painted over it. Units are centimetres.

#include "commands/path_picture.h"

#include "base/memory.h"

static const double LONGER_SIDE_PIXELS = 1200;
static const char *const PATH_COLOURS[] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"};
static const char NO_PATH_COLOUR[] = "#d7191c";

static void write_points(FILE *file, const char *element, const Vec2 *points, uint32_t count)
{
    fprintf(file, "<%s points=\"", element);
    for (uint32_t i = 0; i < count; i++) {
        fprintf(file, "%s%.8g,%.8g", i > 0 ? " " : "", points[i].x, points[i].y);
    }
    fputs("\"", file);
}

static void draw_cell(void *file, const Vec2 *corners, uint32_t count)
{
    write_points(file, "polygon", corners, count);
    fputs("/>\n", file);
}

PathPicture path_picture_begin(FILE *file, Nav *nav, Vec2 world_size, float radius)
{
    double pixel_cm = float_max(world_size.x, world_size.y) / LONGER_SIDE_PIXELS;
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
            "viewBox=\"0 0 %.8g %.8g\" stroke-linejoin=\"round\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#3b4048\"/>\n"
            "<g fill=\"#f6f4ec\" stroke=\"#b4b0a2\" stroke-width=\"%g\">\n",
            ceil(world_size.x / pixel_cm), ceil(world_size.y / pixel_cm), world_size.x,
            world_size.y, pixel_cm / 2);
    nav_visit_cells(nav, (Box){{0, 0}, world_size}, radius, draw_cell, file);
    fputs("</g>\n", file);
    return (PathPicture){file, pixel_cm, 0};
}

void path_picture_add(PathPicture *picture, NavQuery query, NavPath path)
{
    FILE *file = picture->file;
    double pixel = picture->pixel_cm;
    bool found = path.result == NAV_FOUND;
    const char *colour = PATH_COLOURS[picture->path_count++ % COUNT_OF(PATH_COLOURS)];
    colour = found ? colour : NO_PATH_COLOUR;
    fprintf(file, "<g stroke=\"%s\" stroke-width=\"%g\" fill=\"none\"><title>query %u: ", colour,
            2 * pixel, picture->path_count);
    if (found) {
        fprintf(file, "%.1f cm</title>", path.length);
        write_points(file, "polyline", path.points, path.count);
    } else {
        fprintf(file, "%s</title>", nav_result_text(path.result));
        write_points(file, "polyline", (Vec2[]){query.from, query.to}, 2);
        fprintf(file, " stroke-dasharray=\"%g\"", 6 * pixel);
    }
    fprintf(file,
            "/><circle cx=\"%.8g\" cy=\"%.8g\" r=\"%g\" fill=\"white\"/>"
            "<circle cx=\"%.8g\" cy=\"%.8g\" r=\"%g\" fill=\"%s\"/></g>\n",
            query.from.x, query.from.y, 4 * pixel, query.to.x, query.to.y, 4 * pixel, colour);
}

void path_picture_end(const PathPicture *picture)
{
    fputs("</svg>\n", picture->file);
}
