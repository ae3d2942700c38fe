// The settings are those that Recast's documentation advises: voxels of half the agent's radius (or
// half a map's cell), an edge error of 1.3 voxels, and six corners to a polygon. Detour is spared
// what flat ground does not need: the detail mesh, the filters, and compressing the cached tiles.
// It works in metres, with y up.

#include "bench/nav_detour.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <vector>

#include <DetourCommon.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <DetourTileCache.h>
#include <DetourTileCacheBuilder.h>
#include <Recast.h>

namespace
{

const float METRES_PER_CM = 0.01f, VOXEL_HEIGHT_M = 0.2f, EDGE_ERROR_VOXELS = 1.3f;
const int HEIGHT_VOXELS = 10, CLIMB_VOXELS = 4, CACHED_TILE_VOXELS = 48, FIXED_TILE_VOXELS = 64;
const int MOST_PATH_POLYGONS = 8192;

struct Uncompressed : dtTileCacheCompressor {
    int maxCompressedSize(const int size) override
    {
        return size;
    }
    dtStatus compress(const unsigned char *from, const int size, unsigned char *to, const int,
                      int *written) override
    {
        std::memcpy(to, from, size);
        *written = size;
        return DT_SUCCESS;
    }
    dtStatus decompress(const unsigned char *from, const int size, unsigned char *to,
                        const int room, int *written) override
    {
        return compress(from, size, to, room, written);
    }
};

struct Scratch : dtTileCacheAlloc {
    std::vector<unsigned char> bytes = std::vector<unsigned char>(1 << 20);
    size_t used = 0;

    void reset() override
    {
        used = 0;
    }
    void *alloc(const size_t size) override
    {
        size_t start = used;
        used += (size + 15) / 16 * 16;
        return used <= bytes.size() ? &bytes[start] : nullptr;
    }
    void free(void *) override
    {
    }
};

struct AllWalkable : dtTileCacheMeshProcess {
    void process(dtNavMeshCreateParams *params, unsigned char *, unsigned short *flags) override
    {
        std::fill_n(flags, params->polyCount, 1);
    }
};

template <typename Type> using Owned = std::unique_ptr<Type, void (*)(Type *)>;

struct Tiling {
    float width_m, height_m, voxel_m;
    int tile_voxels, radius_voxels;

    int border() const
    {
        return radius_voxels + 3;
    }
    float tile_m() const
    {
        return static_cast<float>(tile_voxels) * voxel_m;
    }
    int columns() const
    {
        return static_cast<int>(std::ceil(width_m / tile_m()));
    }
    int count() const
    {
        return columns() * static_cast<int>(std::ceil(height_m / tile_m()));
    }
};

} // namespace

struct DetourNav {
    rcContext context{false};
    Uncompressed compressor;
    Scratch scratch;
    AllWalkable process;
    dtNavMesh mesh;
    dtTileCache cache;
    dtNavMeshQuery query;
    float radius_cm = 0;
    std::vector<dtObstacleRef> obstacles;
    dtPolyRef corridor[MOST_PATH_POLYGONS];
    float corners[3 * MOST_PATH_POLYGONS];
};

namespace
{

bool start_mesh(DetourNav &nav, const Tiling &tiling, int most_nodes)
{
    dtNavMeshParams params = {};
    params.tileWidth = params.tileHeight = tiling.tile_m();
    params.maxTiles = static_cast<int>(dtNextPow2(tiling.count()));
    params.maxPolys = (1 << 22) / params.maxTiles;
    return dtStatusSucceed(nav.mesh.init(&params)) &&
           dtStatusSucceed(nav.query.init(&nav.mesh, most_nodes));
}

Owned<rcCompactHeightfield> rasterise(DetourNav &nav, const Tiling &tiling, int x, int y)
{
    float border_m = static_cast<float>(tiling.border()) * tiling.voxel_m, tile_m = tiling.tile_m();
    float left = static_cast<float>(x) * tile_m, top = static_cast<float>(y) * tile_m;
    const float low[] = {left - border_m, -1, top - border_m};
    const float high[] = {left + tile_m + border_m, 1, top + tile_m + border_m};
    const float w = tiling.width_m - 0.01f, h = tiling.height_m - 0.01f, o = 0.01f;
    const float ground[] = {o, 0, o, o, 0, h, w, 0, h, o, 0, o, w, 0, h, w, 0, o};
    const unsigned char areas[] = {RC_WALKABLE_AREA, RC_WALKABLE_AREA};
    int side = tiling.tile_voxels + 2 * tiling.border();
    Owned<rcHeightfield> field(rcAllocHeightfield(), rcFreeHeightField);
    Owned<rcCompactHeightfield> compact(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    rcContext *context = &nav.context;
    if (!rcCreateHeightfield(context, *field, side, side, low, high, tiling.voxel_m,
                             VOXEL_HEIGHT_M) ||
        !rcRasterizeTriangles(context, ground, areas, 2, *field, CLIMB_VOXELS) ||
        !rcBuildCompactHeightfield(context, HEIGHT_VOXELS, CLIMB_VOXELS, *field, *compact) ||
        (tiling.radius_voxels > 0 &&
         !rcErodeWalkableArea(context, tiling.radius_voxels, *compact))) {
        compact.reset();
    }
    return compact;
}

bool add_cached_tile(DetourNav &nav, const Tiling &tiling, int x, int y)
{
    Owned<rcCompactHeightfield> compact = rasterise(nav, tiling, x, y);
    Owned<rcHeightfieldLayerSet> set(rcAllocHeightfieldLayerSet(), rcFreeHeightfieldLayerSet);
    if (!compact ||
        !rcBuildHeightfieldLayers(&nav.context, *compact, tiling.border(), HEIGHT_VOXELS, *set) ||
        set->nlayers != 1) {
        return false;
    }
    const rcHeightfieldLayer &layer = set->layers[0];
    dtTileCacheLayerHeader header = {};
    header.magic = DT_TILECACHE_MAGIC;
    header.version = DT_TILECACHE_VERSION;
    header.tx = x;
    header.ty = y;
    dtVcopy(header.bmin, layer.bmin);
    dtVcopy(header.bmax, layer.bmax);
    header.width = layer.width;
    header.height = layer.height;
    header.minx = layer.minx;
    header.maxx = layer.maxx;
    header.miny = layer.miny;
    header.maxy = layer.maxy;
    header.hmin = layer.hmin;
    header.hmax = layer.hmax;
    unsigned char *data = nullptr;
    int size = 0;
    return dtStatusSucceed(dtBuildTileCacheLayer(&nav.compressor, &header, layer.heights,
                                                 layer.areas, layer.cons, &data, &size)) &&
           dtStatusSucceed(nav.cache.addTile(data, size, DT_COMPRESSEDTILE_FREE_DATA, nullptr)) &&
           dtStatusSucceed(nav.cache.buildNavMeshTilesAt(x, y, &nav.mesh));
}

bool add_polygons(DetourNav &nav, rcPolyMesh &polygons, int x, int y)
{
    std::fill_n(polygons.flags, polygons.npolys, 1);
    dtNavMeshCreateParams params = {};
    params.verts = polygons.verts;
    params.vertCount = polygons.nverts;
    params.polys = polygons.polys;
    params.polyAreas = polygons.areas;
    params.polyFlags = polygons.flags;
    params.polyCount = polygons.npolys;
    params.nvp = polygons.nvp;
    params.walkableHeight = HEIGHT_VOXELS * VOXEL_HEIGHT_M;
    params.walkableClimb = CLIMB_VOXELS * VOXEL_HEIGHT_M;
    params.tileX = x;
    params.tileY = y;
    dtVcopy(params.bmin, polygons.bmin);
    dtVcopy(params.bmax, polygons.bmax);
    params.cs = polygons.cs;
    params.ch = polygons.ch;
    params.buildBvTree = true;
    unsigned char *data = nullptr;
    int size = 0;
    return dtCreateNavMeshData(&params, &data, &size) &&
           dtStatusSucceed(nav.mesh.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr));
}

bool add_fixed_tile(DetourNav &nav, const Tiling &tiling, int x, int y, const DetourBox *walls,
                    uint32_t count)
{
    Owned<rcCompactHeightfield> compact = rasterise(nav, tiling, x, y);
    if (!compact) {
        return false;
    }
    rcContext *context = &nav.context;
    for (const DetourBox *wall = walls; wall < walls + count; wall++) {
        // Every voxel that the box touches is marked, so it stops just short of its edges.
        float across = wall->half_width - 1, down = wall->half_height - 1;
        const float low[] = {(wall->x - across) * METRES_PER_CM, -1,
                             (wall->y - down) * METRES_PER_CM};
        const float high[] = {(wall->x + across) * METRES_PER_CM, 1,
                              (wall->y + down) * METRES_PER_CM};
        if (dtOverlapBounds(low, high, compact->bmin, compact->bmax)) {
            rcMarkBoxArea(context, low, high, RC_NULL_AREA, *compact);
        }
    }
    Owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
    Owned<rcPolyMesh> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
    const int merged_region_voxels = 20 * 20;
    return rcBuildDistanceField(context, *compact) &&
           rcBuildRegions(context, *compact, tiling.border(), 0, merged_region_voxels) &&
           rcBuildContours(context, *compact, EDGE_ERROR_VOXELS, 0, *contours) &&
           (contours->nconts == 0 ||
            (rcBuildPolyMesh(context, *contours, DT_VERTS_PER_POLYGON, *polygons) &&
             (polygons->npolys == 0 || add_polygons(nav, *polygons, x, y))));
}

// The cache does not keep agents clear of obstacles, so each grows by the radius.
bool request_box(DetourNav &nav, uint32_t index, DetourBox box)
{
    const float middle[] = {box.x * METRES_PER_CM, 0, box.y * METRES_PER_CM};
    const float half[] = {(box.half_width + nav.radius_cm) * METRES_PER_CM, 2,
                          (box.half_height + nav.radius_cm) * METRES_PER_CM};
    return dtStatusSucceed(
        nav.cache.addBoxObstacle(middle, half, -box.heading * RC_PI / 180, &nav.obstacles[index]));
}

bool catch_up(DetourNav &nav)
{
    for (bool done = false; !done;) {
        if (dtStatusFailed(nav.cache.update(0, &nav.mesh, &done))) {
            return false;
        }
    }
    return true;
}

} // namespace

DetourNav *detour_nav_create_field(float side_cm, float radius_cm, const DetourBox *boxes,
                                   uint32_t count)
{
    float side_m = side_cm * METRES_PER_CM, radius_m = radius_cm * METRES_PER_CM;
    const Tiling tiling = {side_m, side_m, radius_m / 2, CACHED_TILE_VOXELS, 2};
    dtTileCacheParams params = {};
    params.cs = tiling.voxel_m;
    params.ch = VOXEL_HEIGHT_M;
    params.width = params.height = tiling.tile_voxels;
    params.walkableHeight = HEIGHT_VOXELS * VOXEL_HEIGHT_M;
    params.walkableRadius = radius_m;
    params.walkableClimb = CLIMB_VOXELS * VOXEL_HEIGHT_M;
    params.maxSimplificationError = EDGE_ERROR_VOXELS;
    params.maxTiles = tiling.count();
    params.maxObstacles = static_cast<int>(count) + 1;
    auto nav = std::make_unique<DetourNav>();
    nav->radius_cm = radius_cm;
    nav->obstacles.resize(count);
    bool fine =
        start_mesh(*nav, tiling, 4096) &&
        dtStatusSucceed(nav->cache.init(&params, &nav->scratch, &nav->compressor, &nav->process));
    for (int i = 0; fine && i < tiling.count(); i++) {
        fine = add_cached_tile(*nav, tiling, i % tiling.columns(), i / tiling.columns());
    }
    // It queues at most 64 tiles, and silently drops the rest.
    for (uint32_t i = 0; fine && i < count; i++) {
        fine = request_box(*nav, i, boxes[i]) && (i % 16 != 15 || catch_up(*nav));
    }
    return fine && catch_up(*nav) ? nav.release() : nullptr;
}

DetourNav *detour_nav_create_map(float width_cm, float height_cm, const DetourBox *walls,
                                 uint32_t count)
{
    const Tiling tiling = {width_cm * METRES_PER_CM, height_cm * METRES_PER_CM, 0.5f,
                           FIXED_TILE_VOXELS, 0};
    auto nav = std::make_unique<DetourNav>();
    bool fine = start_mesh(*nav, tiling, 16384);
    for (int i = 0; fine && i < tiling.count(); i++) {
        fine =
            add_fixed_tile(*nav, tiling, i % tiling.columns(), i / tiling.columns(), walls, count);
    }
    return fine ? nav.release() : nullptr;
}

void detour_nav_destroy(DetourNav *nav)
{
    delete nav;
}

bool detour_nav_move(DetourNav *nav, uint32_t index, DetourBox box)
{
    return dtStatusSucceed(nav->cache.removeObstacle(nav->obstacles[index])) &&
           request_box(*nav, index, box) && catch_up(*nav);
}

double detour_nav_path(DetourNav *nav, float x1, float y1, float x2, float y2)
{
    const float wanted[2][3] = {{x1 * METRES_PER_CM, 0, y1 * METRES_PER_CM},
                                {x2 * METRES_PER_CM, 0, y2 * METRES_PER_CM}};
    const float reach[] = {1, 2, 1};
    const dtQueryFilter filter;
    float ends[2][3] = {};
    dtPolyRef refs[2] = {};
    for (int i = 0; i < 2; i++) {
        nav->query.findNearestPoly(wanted[i], reach, &filter, &refs[i], ends[i]);
    }
    int polygon_count = 0, corner_count = 0;
    if (nav->query.findPath(refs[0], refs[1], ends[0], ends[1], &filter, nav->corridor,
                            &polygon_count, MOST_PATH_POLYGONS) != DT_SUCCESS ||
        nav->query.findStraightPath(ends[0], ends[1], nav->corridor, polygon_count, nav->corners,
                                    nullptr, nullptr, &corner_count,
                                    MOST_PATH_POLYGONS) != DT_SUCCESS) {
        return -1;
    }
    double length = 0;
    for (const float *at = nav->corners; --corner_count > 0; at += 3) {
        length += dtVdist2D(at, at + 3);
    }
    return length / METRES_PER_CM;
}
