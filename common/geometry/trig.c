#include "geometry/trig.h"

// Enough terms of each series for a double, over the range that its argument is reduced to.
enum {
    SINE_TERMS = 9,
    ARCTANGENT_TERMS = 12
};

// Taylor's series in Horner's form: of sin(x) / x if `odd` is 1, of cos(x) if it is 0.
static double series(double x, int odd)
{
    double sum = 1;
    for (int n = 2 * SINE_TERMS + odd; n > 1; n -= 2) {
        sum = 1 - sum * (x * x / (n * (n - 1)));
    }
    return sum;
}

// The sine of `quarters` quarter turns and `rest` radians, for a rest within an eighth of a turn.
static double sine(double quarters, double rest)
{
    if (!isfinite(quarters)) {
        return NAN;
    }
    int quadrant = (int)fmod(quarters, 4) & 3;
    double value = quadrant & 1 ? series(rest, 0) : rest * series(rest, 1);
    return quadrant & 2 ? 0 - value : value;
}

static double shifted_sine(double angle, double shift_quarters)
{
    double in_turn = fmod(angle, 2 * TRIG_PI);
    double quarters = floor(in_turn / (TRIG_PI / 2) + 0.5);
    return sine(quarters + shift_quarters, in_turn - quarters * (TRIG_PI / 2));
}

double trig_sin(double angle)
{
    return shifted_sine(angle, 0);
}

double trig_cos(double angle)
{
    return shifted_sine(angle, 1);
}

// For a slope from 0 to 1. Halving the angle twice brings the slope under 0.2.
static double arctangent(double slope)
{
    for (int i = 0; i < 2; i++) {
        slope /= 1 + sqrt(1 + slope * slope);
    }
    double sum = 0;
    for (int n = 2 * ARCTANGENT_TERMS - 1; n > 0; n -= 2) {
        sum = 1.0 / n - sum * slope * slope;
    }
    return 4 * slope * sum;
}

double trig_atan2(double y, double x)
{
    double across = fabs(x);
    double up = fabs(y);
    double angle = up == across  ? (up == 0 ? 0 : TRIG_PI / 4)
                   : up < across ? arctangent(up / across)
                                 : TRIG_PI / 2 - arctangent(across / up);
    angle = x < 0 ? TRIG_PI - angle : angle;
    return y < 0 ? -angle : angle;
}

Vec2 trig_direction(float heading)
{
    if (heading == 0) {
        return (Vec2){1, 0};
    }
    double in_turn = fmod(heading, 360);
    double quarters = floor(in_turn / 90 + 0.5);
    double rest = (in_turn - quarters * 90) * (TRIG_PI / 180);
    return (Vec2){(float)sine(quarters + 1, rest), (float)sine(quarters, rest)};
}

float trig_heading(Vec2 v)
{
    return trig_wrap_degrees((float)(trig_atan2(v.y, v.x) * (180 / TRIG_PI)));
}

float trig_wrap_degrees(float heading)
{
    float in_turn = fmodf(heading, 360);
    return in_turn > 180 ? in_turn - 360 : in_turn <= -180 ? in_turn + 360 : in_turn;
}
