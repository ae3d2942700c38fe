// Each drawing is made in units of its actor's radius, facing +x. Animals are balls that roll under
// a head that stays level: the body shows the speed, and the head shows the direction.

#include "view/art/looks.h"

#include "base/memory.h"
#include "base/random.h"
#include "geometry/trig.h"
#include "view/art/palette.h"
#include "view/art/scenery.h"

static const Vec3 SUN = {-0.42f, -0.52f, 0.74f};
static const float SIDES[] = {-1, 1};

// Below this size a body is a dot.
static const float SMALLEST_DRAWING_PX = 2.2f;

static Brush upright(Brush brush)
{
    brush.direction = (Vec2){1, 0};
    return brush;
}

// A lit sphere with a band around it and a spot on each pole.
static void draw_sphere(Brush brush, Roll roll, Colour colour, Colour marking)
{
    Canvas *canvas = brush.canvas;
    Vec2 centre = brush.origin;
    float radius = brush.scale;
    Vec3 pole = roll_apply(roll, (Vec3){0, 0, 1});
    Vec3 spot = roll_apply(roll, (Vec3){1, 0, 0});

    Span rows = span_touching(centre.y - radius - 1, centre.y + radius, canvas->height);
    Span columns = span_touching(centre.x - radius - 1, centre.x + radius, canvas->width);
    for (int y = rows.first; y < rows.end; y++) {
        for (int x = columns.first; x < columns.end; x++) {
            Vec2 at = {((float)x + 0.5f - centre.x) / radius,
                       ((float)y + 0.5f - centre.y) / radius};
            float coverage = float_min((1 - vec2_length(at)) * radius + 0.5f, 1);
            if (coverage <= 0) {
                continue;
            }
            Vec3 normal = {at.x, at.y, sqrtf(float_max(1 - vec2_dot(at, at), 0))};
            float latitude = fabsf(vec3_dot(normal, pole));
            float band = float_min(0.17f - latitude, 0.9f - fabsf(vec3_dot(normal, spot)));
            float marked = float_max(band, (latitude - 0.92f) * 2.5f) * radius + 0.5f;
            float light = vec3_dot(normal, SUN);
            float shine = float_max(light - 0.9f, 0) * 3;
            Colour lit =
                colour_lit(colour_mix(colour, marking, marked), (light - 0.72f) * 0.5f + shine);
            canvas_cover(&canvas->pixels[(size_t)y * canvas->width + x], lit, coverage);
        }
    }
}

static void draw_ball(Brush brush, const Pose *pose, Colour colour)
{
    brush_disc(brush, (Vec2){0, 0}, 1 + 0.8f / brush.scale, colour_lit(colour, -0.6f));
    draw_sphere(brush, pose->roll, colour, palette_text_on(colour));
}

// Tufts at the corners of an icosahedron and between them. Two opposite ones carry the farmer's
// dye, so that one is nearly always in sight, going round.
static void draw_fleece(Brush brush, const Pose *pose, Colour colour)
{
    static const Vec3 TUFTS[] = {
        {0, 0.53f, 0.85f},      {0, -0.53f, 0.85f},     {0.53f, 0.85f, 0},
        {-0.53f, 0.85f, 0},     {0.85f, 0, 0.53f},      {0.85f, 0, -0.53f},
        {0.58f, 0.58f, 0.58f},  {-0.58f, 0.58f, 0.58f}, {0.58f, -0.58f, 0.58f},
        {0.58f, 0.58f, -0.58f},
    };
    static const Colour DYES[] = {0xFFE8907E, 0xFF86AEDC, 0xFFC2A98A};

    Vec3 tufts[COUNT_OF(TUFTS)];
    Vec3 dyed = {0};
    for (size_t i = 0; i < COUNT_OF(TUFTS); i++) {
        Vec3 tuft = roll_apply(pose->roll, TUFTS[i]);
        tuft = tuft.z < 0 ? (Vec3){-tuft.x, -tuft.y, -tuft.z} : tuft;
        dyed = i == 0 ? tuft : dyed;
        size_t place = i;
        for (; place > 0 && tufts[place - 1].z > tuft.z; place--) {
            tufts[place] = tufts[place - 1];
        }
        tufts[place] = tuft;
    }

    // A tuft that sinks below the rim on one side rises on the other, so both are drawn there.
    Colour rim = colour_lit(colour, -0.3f);
    brush_disc(brush, (Vec2){0, 0}, 0.98f, rim);
    for (size_t i = 0; i < COUNT_OF(tufts) && tufts[i].z < 0.5f; i++) {
        Vec2 behind = {tufts[i].x * -0.72f, tufts[i].y * -0.72f};
        float light = -tufts[i].x * SUN.x - tufts[i].y * SUN.y - tufts[i].z;
        brush_disc(brush, behind, 0.42f, colour_lit(colour, (light - 0.75f) * 0.17f));
    }
    brush_disc(brush, (Vec2){-0.04f, -0.05f}, 0.86f, colour_lit(colour, -0.12f));
    for (size_t i = 0; i < COUNT_OF(tufts); i++) {
        Vec2 at = {tufts[i].x * 0.72f, tufts[i].y * 0.72f};
        Colour lit = colour_lit(colour, (vec3_dot(tufts[i], SUN) - 0.75f) * 0.17f);
        if (brush.scale > 14) {
            Colour crease = colour_faded(rim, tufts[i].z * 0.5f);
            brush_disc(brush, (Vec2){at.x + 0.03f, at.y + 0.04f}, 0.43f, crease);
        }
        brush_disc(brush, at, 0.42f, lit);
    }
    Colour dye = DYES[pose->seed % COUNT_OF(DYES)];
    brush_disc(brush, (Vec2){dyed.x * 0.8f, dyed.y * 0.8f}, 0.16f + 0.14f * dyed.z,
               colour_faded(dye, dyed.z * 4));
}

static void draw_eyes(Brush head, Vec2 at, Colour white)
{
    for (size_t i = 0; i < 2 && head.scale > 6; i++) {
        brush_disc(head, (Vec2){at.x, at.y * SIDES[i]}, 0.095f, white);
        brush_disc(head, (Vec2){at.x + 0.03f, at.y * SIDES[i]}, 0.05f, 0xFF101014);
    }
}

// The head wags a little with each stride.
static Brush head_brush(Brush brush, const Pose *pose, float forward, float size)
{
    float wag = sinf(pose->stride * 1.4f) * 14 * pose->pace;
    return brush_within(brush, (Vec2){forward, 0}, trig_direction(wag), size);
}

static void draw_sheep(Brush brush, const Pose *pose, Colour colour)
{
    const Colour face = 0xFF3B3538;
    draw_fleece(upright(brush), pose, colour);
    Brush head = head_brush(brush, pose, 0.86f, 1.12f);
    for (size_t i = 0; i < 2; i++) {
        brush_disc(head, (Vec2){0.02f, 0.41f * SIDES[i]}, 0.13f, face);
        brush_disc(head, (Vec2){-0.04f, 0.54f * SIDES[i]}, 0.13f, face);
    }
    brush_disc(head, (Vec2){0.12f, 0}, 0.36f, face);
    brush_disc(head, (Vec2){0.4f, 0}, 0.28f, face);
    brush_disc(head, (Vec2){-0.16f, 0}, 0.25f, colour);
    draw_eyes(head, (Vec2){0.25f, 0.19f}, COLOUR_WHITE);
}

typedef struct Coat {
    Colour fur, ears, blaze, eyes;
    float ear_tip_y; // how far out the ears stand
} Coat;

static void draw_canine(Brush brush, const Pose *pose, Colour colour, Colour marking, Coat coat)
{
    float swing = sinf(pose->stride * 1.1f) * (0.15f + 0.3f * pose->pace);
    Vec2 tip = {-1.65f, swing};
    brush_line(brush, (Vec2){-0.8f, 0}, tip, 0.4f, coat.fur);
    brush_disc(brush, tip, 0.21f, coat.blaze);

    brush_disc(brush, (Vec2){0, 0}, 1 + 0.8f / brush.scale, colour_lit(colour, -0.6f));
    draw_sphere(brush, pose->roll, colour, marking);

    Brush head = head_brush(brush, pose, 0.85f, 1.1f);
    for (size_t i = 0; i < 2; i++) {
        const Vec2 ear[] = {{0.22f, 0.36f * SIDES[i]},
                            {-0.42f, coat.ear_tip_y * SIDES[i]},
                            {-0.34f, 0.12f * SIDES[i]}};
        brush_polygon(head, ear, 3, coat.ears);
    }
    brush_disc(head, (Vec2){0.05f, 0}, 0.48f, coat.fur);
    brush_line(head, (Vec2){0.45f, 0}, (Vec2){0.66f, 0}, 0.38f, coat.blaze);
    brush_line(head, (Vec2){-0.2f, 0}, (Vec2){0.4f, 0}, 0.13f, coat.blaze);
    brush_disc(head, (Vec2){0.8f, 0}, 0.12f, 0xFF101014);
    draw_eyes(head, (Vec2){0.2f, 0.24f}, coat.eyes);
}

static void draw_dog(Brush brush, const Pose *pose, Colour colour)
{
    Coat collie = {0xFF2A2629, 0xFF1B181B, COLOUR_WOOL, COLOUR_WHITE, 0.78f};
    draw_canine(brush, pose, colour, colour_lit(colour, 0.8f), collie);
}

static void draw_wolf(Brush brush, const Pose *pose, Colour colour)
{
    Coat grey = {colour_lit(colour, -0.25f), colour_lit(colour, -0.6f), colour_lit(colour, 0.5f),
                 0xFFFFD23C, 0.6f};
    draw_canine(brush, pose, colour, colour_lit(colour, -0.4f), grey);
}

static void draw_person(Brush brush, const Pose *pose, Colour colour)
{
    const Colour skin = 0xFFE5B48C;
    float swing = sinf(pose->stride * 1.6f) * float_min(pose->pace * 3, 1);
    for (size_t i = 0; i < 2; i++) {
        float side = SIDES[i];
        Vec2 foot = {swing * side * 0.7f + 0.15f, 0.32f * side};
        Vec2 hand = {swing * side * -0.55f + 0.15f, 0.92f * side};
        brush_line(brush, (Vec2){0, foot.y}, foot, 0.42f, 0xFF3A3230);
        brush_disc(brush, (Vec2){hand.x * 1.2f, hand.y}, 0.19f, skin);
        brush_line(brush, (Vec2){0, 0.8f * side}, vec2_scale(hand, 0.9f), 0.38f,
                   colour_lit(colour, -0.25f));
    }
    brush_line(brush, (Vec2){-0.05f, -0.52f}, (Vec2){-0.05f, 0.52f}, 1.02f,
               colour_lit(colour, -0.5f));
    brush_line(brush, (Vec2){-0.05f, -0.52f}, (Vec2){-0.05f, 0.52f}, 0.9f, colour);
    brush_disc(brush_shifted(brush, 0.07f, 0.09f), (Vec2){0.1f, 0}, 0.58f, COLOUR_SHADOW);
    brush_disc(brush, (Vec2){0.1f, 0}, 0.56f, COLOUR_STRAW);
    brush_disc(brush, (Vec2){0.06f, 0}, 0.37f, colour_lit(colour, -0.4f));
    brush_disc(brush_shifted(brush, -0.03f, -0.03f), (Vec2){0.06f, 0}, 0.3f,
               colour_lit(COLOUR_STRAW, 0.35f));
}

// Vehicles are drawn in centimetres.
static const Box CHASSIS = {{-225, -90}, {225, 90}};
static const Colour GLASS = 0xFF27384A;

static void draw_chassis(Brush brush, const Pose *pose, Colour colour, float corner_radius)
{
    for (size_t i = 0; i < 2; i++) {
        float y = 86 * SIDES[i];
        brush_line(brush, (Vec2){-160, y}, (Vec2){-110, y}, 26, COLOUR_INK);
        brush_line(brush, (Vec2){110, y}, (Vec2){160, y}, 26, COLOUR_INK);
    }
    brush_box(brush, CHASSIS, corner_radius, colour_lit(colour, -0.45f));
    brush_box(brush_shifted(brush, -2, -3), box_grow(CHASSIS, -8), corner_radius - 6, colour);
    for (size_t i = 0; i < 2; i++) {
        float side = SIDES[i];
        brush_line(brush, (Vec2){210, 38 * side}, (Vec2){201, 62 * side}, 20, 0xFFFFF6CF);
        if (pose->braking) {
            brush_glow(brush, (Vec2){-235, 55 * side}, 105, 0xB0FF2A1A);
        }
        brush_line(brush, (Vec2){-214, 36 * side}, (Vec2){-208, 64 * side}, pose->braking ? 30 : 16,
                   pose->braking ? 0xFFFFB39E : 0xFF7A1D1A);
    }
}

static void draw_car(Brush brush, const Pose *pose, Colour colour)
{
    draw_chassis(brush, pose, colour, 56);
    brush_box(brush, (Box){{-160, -70}, {105, 70}}, 44, GLASS);
    brush_line(brush, (Vec2){78, -42}, (Vec2){84, -6}, 9, 0x60FFFFFF);
    brush_box(brush, (Box){{-112, -58}, {42, 58}}, 24, colour_lit(colour, 0.2f));
}

static void draw_van(Brush brush, const Pose *pose, Colour colour)
{
    draw_chassis(brush, pose, colour, 32);
    brush_box(brush, (Box){{90, -72}, {168, 72}}, 26, GLASS);
    brush_box(brush, (Box){{-198, -74}, {120, 74}}, 14, colour_lit(colour, 0.3f));
    for (int rib = -1; rib <= 1; rib++) {
        float y = (float)rib * 40;
        brush_line(brush, (Vec2){-170, y}, (Vec2){60, y}, 9, colour_lit(colour, -0.14f));
    }
}

static void draw_rock(Brush brush, const Pose *pose, Colour colour)
{
    Random random = random_stream(pose->seed, 0);
    Vec2 corners[8];
    for (uint32_t i = 0; i < COUNT_OF(corners); i++) {
        Vec2 direction = trig_direction(45 * (float)i + random_between(&random, -12, 12));
        corners[i] = vec2_scale(direction, random_between(&random, 0.9f, 1.12f));
    }
    scenery_draw_stone(brush, corners, COUNT_OF(corners), colour);
}

static void draw_marker(Brush brush, const Pose *pose, Colour colour)
{
    (void)pose;
    scenery_draw_flag(upright(brush), colour);
}

typedef struct Drawing {
    void (*draw)(Brush brush, const Pose *pose, Colour colour);
    Colour colour; // NO_COLOUR for one that differs from actor to actor
    float size;    // in radii, as bodies read better a little large; 0 for a vehicle
} Drawing;

static const Drawing DRAWINGS[LOOK_COUNT] = {
    [LOOK_BALL] = {draw_ball, 0xFFD9534A, 1.05f},
    [LOOK_SHEEP] = {draw_sheep, COLOUR_WOOL, 1.15f},
    [LOOK_DOG] = {draw_dog, 0xFF9A6238, 1.3f},
    [LOOK_WOLF] = {draw_wolf, 0xFF7B808C, 1.3f},
    [LOOK_PERSON] = {draw_person, 0xFF3F7FC9, 1.4f},
    [LOOK_CAR] = {draw_car, NO_COLOUR, 0},
    [LOOK_VAN] = {draw_van, 0xFFE4E1D6, 0},
    [LOOK_ROCK] = {draw_rock, COLOUR_STONE, 1},
    [LOOK_MARKER] = {draw_marker, 0xFFF2B53C, 1},
};

// A newer server may know more looks.
static const Drawing *drawing_for(const Pose *pose)
{
    return &DRAWINGS[pose->look <= LOOK_MARKER ? pose->look : LOOK_BALL];
}

static Brush own_brush(Brush world, const Pose *pose)
{
    float size = drawing_for(pose)->size;
    float unit = size > 0 ? float_max(pose->radius * size, 1 / world.scale) : 1;
    return brush_within(world, pose->position, pose->facing, unit);
}

Colour looks_colour(const Pose *pose)
{
    Colour colour = pose->colour != NO_COLOUR ? pose->colour : drawing_for(pose)->colour;
    return colour != NO_COLOUR ? colour : palette_any(pose->seed);
}

void looks_draw_shadow(Brush world, const Pose *pose)
{
    Brush brush = own_brush(world, pose);
    if (drawing_for(pose)->size == 0) {
        brush_blurred_box(brush_shifted(brush, 22, 30), CHASSIS, 60, 36, COLOUR_SHADOW);
    } else if (pose->look != LOOK_MARKER && brush.scale >= SMALLEST_DRAWING_PX) {
        brush_glow(brush_shifted(brush, 0.3f, 0.4f), (Vec2){0.1f, 0}, 1.4f, 0x68142810);
    }
}

void looks_draw(Brush world, const Pose *pose)
{
    Brush brush = own_brush(world, pose);
    if (drawing_for(pose)->size > 0 && brush.scale < SMALLEST_DRAWING_PX) {
        brush_disc(brush, (Vec2){0, 0}, 1.2f, looks_colour(pose));
    } else {
        drawing_for(pose)->draw(brush, pose, looks_colour(pose));
    }
}
