#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    int (*run)(const ls_scene *scene);
} parts[] = {{"steps", measure_steps},
             {"serial", measure_serial_share},
             {"recording", measure_recording},
             {"snapshots", measure_snapshots},
             {"resimulation", measure_resimulation},
             {"idle", measure_idle_bodies},
             {"streaming", measure_streaming},
             {"queries", measure_queries},
             {"seeking", measure_seeking},
             {"characters", measure_characters},
             {"fluid", measure_fluid}};

enum { PART_COUNT = sizeof parts / sizeof *parts };

void print_name(const char *name)
{
    static bool begun;
    printf("%s\"%s\": ", begun ? ", " : "{", name);
    begun = true;
}

void print_figure(const char *name, double value)
{
    print_name(name);
    printf("%.9g", value);
}

static ls_scene *open_scene(const char *name)
{
    ls_scene *scene = NULL;
    ls_error error = {0};
    ls_result result = ls_scene_build(name, 1, 1, &scene, &error);
    if (result == LS_ERROR_NOT_FOUND) result = ls_scene_load(name, &scene, &error);
    require(result == LS_OK, error.message);
    require(scene->steps >= 16, "the scene must have at least 16 steps");
    return scene;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 3 && i < PART_COUNT; ++i) {
        if (strcmp(argv[1], parts[i].name) != 0) continue;
        ls_scene *scene = open_scene(argv[2]);
        const int status = parts[i].run(scene);
        puts("}");
        ls_scene_destroy(scene);
        return status;
    }
    (void)fputs("usage: measure PART SCENE\nSCENE is a file or a built-in name, and PART is one of:", stderr);
    for (size_t i = 0; i < PART_COUNT; ++i) (void)fprintf(stderr, " %s", parts[i].name);
    (void)fputc('\n', stderr);
    return 2;
}
