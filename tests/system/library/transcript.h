// The test vectors, as vectors.py writes them out for a program with no JSON reader. Each line is
// a step: its verb, a time, a steer and a message in hexadecimal, or "-".

#include <drover.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Step {
    char verb; // 'c'onnect, 'f'eed, 'r'eport, or 'R'eport with the replica
    double time_s;
    float x, y;
    size_t size;
    unsigned char *message; // null to send what is due
} Step;

static int hex_digit(int digit)
{
    return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

// They last for as long as the program.
static size_t read_steps(const char *path, Step **result)
{
    static Step steps[1 << 13];
    static unsigned char bytes[1 << 20];
    unsigned char *end = bytes;
    FILE *file = fopen(path, "r");
    Step *step = *result = steps;
    // NOLINTNEXTLINE(cert-err34-c)
    for (; fscanf(file, " %c %lf %f %f ", &step->verb, &step->time_s, &step->x, &step->y) == 4;
         step++) {
        for (int high; (high = getc(file)) != '\n' && high != '-'; step->size++) {
            *end++ = (unsigned char)(hex_digit(high) << 4 | hex_digit(getc(file)));
        }
        step->message = step->size > 0 ? end - step->size : NULL;
    }
    fclose(file);
    return (size_t)(step - steps);
}

static DroverClient *connect_for_vectors(DroverOptions options)
{
    options.name = "Zo\xC3\xAB";
    options.password = "open sesame";
    options.plain = true;
    return drover_connect(NULL, &options, sizeof options);
}

static DroverState feed_step(DroverClient *client, const Step *step)
{
    drover_steer(client, step->x, step->y);
    return drover_feed(client, step->time_s, step->message, step->size);
}
