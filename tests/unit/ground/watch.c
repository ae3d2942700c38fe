#include "unit/ground/watch.h"

#include "geometry/edge.h"

static float least_gap(const View *view, const Edge *edges, uint32_t count, Slot body)
{
    return edge_clearance(view->motions.items[body].position, view->actors.items[body].radius,
                          &(Barriers){view->size, edges, count});
}

static bool is_body(const View *view, Slot slot)
{
    return view_id(view, slot) != NO_ACTOR && view->actors.items[slot].components & BODY_COMPONENTS;
}

static float outline_clearance(const View *view, Slot owner, Edges *edges)
{
    const ViewDetail *detail = view_detail(view, owner);
    Vec2 position = view->motions.items[owner].position;
    float heading = view->headings.items[owner];
    edges->count = 0;
    outline_append_edges(&detail->outline, position, heading, edges);
    float least = INFINITY;
    for (Slot body = 0; body < view->actors.count; body++) {
        if (is_body(view, body) && body != owner && view_id(view, body) != detail->parent) {
            Vec2 centre = view->motions.items[body].position;
            bool inside = outline_contains(&detail->outline, position, heading, centre);
            least = inside ? -INFINITY
                           : float_min(least, least_gap(view, edges->items, edges->count, body));
        }
    }
    return least;
}

float watch_clearance(const Rig *rig)
{
    const View *view = rig->view;
    Edges edges = {0};
    float least = INFINITY;
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        if (view_id(view, slot) != NO_ACTOR && view_detail(view, slot)->outline.solid) {
            least = float_min(least, outline_clearance(view, slot, &edges));
        }
        for (uint32_t i = 0; is_body(view, slot) && i < view->wall_count; i++) {
            const WallChunk *walls = &view->walls[i];
            least = float_min(least, least_gap(view, walls->edges, walls->edge_count, slot));
        }
    }
    ARRAY_FREE(&edges);
    return least;
}

void watch_run(Rig *rig, uint32_t ticks, float least_cm)
{
    for (uint32_t i = 0; i < ticks; i++) {
        rig_run(rig, 1);
        float clearance = watch_clearance(rig);
        if (!(clearance >= least_cm)) {
            fail_msg("a clearance of %.2f on tick %d", clearance, (int)rig->view->tick);
        }
    }
}

bool watch_has_jumped(const Rig *rig, const char *name)
{
    for (uint32_t i = 0; i < rig->view->changes.count; i++) {
        ViewChange change = rig->view->changes.items[i];
        if (change.slot == rig_slot(rig, name)) {
            return change.changes & CHANGE_TELEPORTED;
        }
    }
    return false;
}
