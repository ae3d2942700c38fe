// Detour gets the easiest ground there is, a mesh of one polygon, and velocities to hold rather
// than paths to find. Its avoidance is the lowest of the four qualities that its own demo offers,
// and it looks 12 radii about it, as there, where a sheep looks 15. It works in metres, with y up.

#include "bench/detour_crowd.h"

#include <cmath>
#include <memory>

#include <DetourCrowd.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>

struct DetourCrowd {
    dtNavMesh mesh;
    dtCrowd crowd;
};

namespace
{

const float METRES_PER_CM = 0.01f;

bool build_square(dtNavMesh &mesh, float side_m)
{
    const unsigned short side = 1000, border = 0x800f, walkable = 1;
    const unsigned short corners[] = {0, 0, 0, 0, 0, side, side, 0, side, side, 0, 0};
    const unsigned short polygon[] = {0, 1, 2, 3, border, border, border, border};
    const unsigned char area = 0;

    dtNavMeshCreateParams params = {};
    params.verts = corners;
    params.vertCount = 4;
    params.polys = polygon;
    params.polyFlags = &walkable;
    params.polyAreas = &area;
    params.polyCount = 1;
    params.nvp = 4;
    params.bmax[0] = params.bmax[2] = side_m;
    params.bmax[1] = 1;
    params.cs = side_m / side;
    params.ch = 0.2f;
    params.walkableHeight = 2;
    params.walkableClimb = 1;

    unsigned char *data = nullptr;
    int size = 0;
    return dtCreateNavMeshData(&params, &data, &size) &&
           dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA));
}

void choose_cheapest_avoidance(dtCrowd &crowd)
{
    dtObstacleAvoidanceParams avoidance = *crowd.getObstacleAvoidanceParams(0);
    avoidance.velBias = 0.5f;
    avoidance.adaptiveDivs = 5;
    avoidance.adaptiveRings = 2;
    avoidance.adaptiveDepth = 1;
    crowd.setObstacleAvoidanceParams(0, &avoidance);
}

} // namespace

DetourCrowd *detour_crowd_create(float side_cm, float radius_cm, const DetourAgent *agents,
                                 uint32_t count)
{
    auto peer = std::make_unique<DetourCrowd>();
    if (!build_square(peer->mesh, side_cm * METRES_PER_CM) ||
        !peer->crowd.init(static_cast<int>(count), radius_cm * METRES_PER_CM, &peer->mesh)) {
        return nullptr;
    }
    choose_cheapest_avoidance(peer->crowd);

    dtCrowdAgentParams params = {};
    params.radius = radius_cm * METRES_PER_CM;
    params.height = 2;
    params.maxAcceleration = 8;
    params.maxSpeed = 6;
    params.collisionQueryRange = params.radius * 12;
    params.separationWeight = 2;
    params.updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_SEPARATION;
    for (uint32_t i = 0; i < count; i++) {
        const float position[] = {agents[i].x * METRES_PER_CM, 0, agents[i].y * METRES_PER_CM};
        const float velocity[] = {agents[i].vx * METRES_PER_CM, 0, agents[i].vy * METRES_PER_CM};
        int index = peer->crowd.addAgent(position, &params);
        if (index < 0 || peer->crowd.getAgent(index)->state != DT_CROWDAGENT_STATE_WALKING ||
            !peer->crowd.requestMoveVelocity(index, velocity)) {
            return nullptr;
        }
    }
    return peer.release();
}

void detour_crowd_destroy(DetourCrowd *crowd)
{
    delete crowd;
}

void detour_crowd_step(DetourCrowd *crowd, float seconds)
{
    crowd->crowd.update(seconds, nullptr);
}

double detour_crowd_mean_speed(DetourCrowd *crowd)
{
    double sum = 0;
    for (int i = 0; i < crowd->crowd.getAgentCount(); i++) {
        const float *velocity = crowd->crowd.getAgent(i)->vel;
        sum += std::hypot(velocity[0], velocity[2]);
    }
    return sum / crowd->crowd.getAgentCount() / METRES_PER_CM;
}
