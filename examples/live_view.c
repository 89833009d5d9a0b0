/* A game that sends its recording to the viewer while it runs. Start `lockstep view --listen 7000`, then this program
 * with the arguments `127.0.0.1 7000`, and perhaps a number of steps. With none, it plays unwatched. */
#define _POSIX_C_SOURCE 200809L
#include <lockstep/lockstep.h>

#include <inttypes.h>
#include <netdb.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { FLOOR = 1, FIRST_CRATE = 100, CRATES = 24, FIRST_ROCK = 1000, RATE = 60 };

static int connect_to(const char *host, const char *port)
{
    const struct addrinfo tcp = {.ai_socktype = SOCK_STREAM};
    struct addrinfo *viewer = NULL;
    if (getaddrinfo(host, port, &tcp, &viewer) != 0) return -1;
    int connection = socket(viewer->ai_family, SOCK_STREAM, 0);
    if (connection >= 0 && connect(connection, viewer->ai_addr, viewer->ai_addrlen) != 0) {
        close(connection);
        connection = -1;
    }
    freeaddrinfo(viewer);
    return connection;
}

/* If the viewer goes away, the recording stops and the game goes on. */
static ls_result send_all(void *connection, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t sent = send(*(int *)connection, (const char *)bytes + done, size - done, 0);
        if (sent < 0) return LS_ERROR_IO;
        done += (size_t)sent;
    }
    return LS_OK;
}

static void add_body(ls_world *world, const ls_body_def *def, ls_shape_def shape)
{
    shape.flags = LS_SHAPE_HIT_EVENTS;
    ls_body_create(world, def, NULL);
    ls_shape_create(world, (ls_body){def->key}, &shape, NULL);
}

static void build_wall(ls_world *world)
{
    ls_body_def def = ls_body_default();
    def.name = "crate";
    for (int i = 0; i < CRATES; ++i) {
        const int row = i / 6;
        def.key = FIRST_CRATE + (uint64_t)i;
        def.position = ls_position_from_doubles(i % 6 - 2.5, row + 0.5, 0);
        add_body(world, &def, ls_shape_box(0.49f, 0.5f, 0.5f));
    }
    def.key = FLOOR;
    def.name = "floor";
    def.type = LS_BODY_STATIC;
    def.position = ls_position_from_doubles(0, 0, 0);
    add_body(world, &def, ls_shape_plane());
}

static void throw_rock(ls_world *world, uint64_t number, ls_position from, ls_vec3 velocity)
{
    const float size = 0.5f + 0.05f * (float)(number % 4);
    const ls_vec3 corners[] = {{size, 0, 0}, {-size, 0, 0}, {0, size, 0}, {0, -size, 0}, {0, 0, size}, {0, 0, -size}};
    ls_asset *rock = NULL;
    if (ls_hull_create(corners, 6, NULL, &rock, NULL) != LS_OK) return;
    ls_body_def def = ls_body_default();
    def.key = FIRST_ROCK + number;
    def.name = "rock";
    def.position = from;
    def.velocity = velocity;
    add_body(world, &def, ls_shape_hull(rock));
    ls_asset_release(rock);
}

/* A sight sweeps across the wall, and a rock follows it each second. */
static void play(ls_world *world, ls_recorder *recorder, uint64_t step)
{
    const ls_position turret = ls_position_from_doubles(0, 2, 7);
    const ls_vec3 aim = {(float)labs((long)(step % 500) - 250) / 25.0f - 5.0f, 0.0f, -16.0f};
    const ls_query sight = ls_query_ray(turret, aim);
    ls_hit hit;
    uint32_t count = 0;
    ls_world_query_recorded(world, &sight, &hit, 1, &count);
    const ls_line mast = {{0.0f, -2.0f, 0.0f}, {0.0f, 0.0f, 0.0f}, 0xff66cc};
    if (recorder) ls_recorder_lines(recorder, turret, &mast, 1);
    if (step % RATE == RATE / 2) {
        if (recorder) ls_recorder_mark(recorder, count ? "throw" : "blind throw");
        throw_rock(world, step / RATE, turret, aim);
    }
    ls_world_step(world);
}

int main(int argc, char **argv)
{
    ls_world_def world_def = ls_world_default();
    ls_world *world = NULL;
    if (ls_world_create(&world_def, &world) != LS_OK) return 1;
    build_wall(world);

    (void)signal(SIGPIPE, SIG_IGN);
    int connection = argc > 2 ? connect_to(argv[1], argv[2]) : -1;
    const ls_sink sink = {&connection, send_all};
    ls_recorder *recorder = NULL;
    if (connection < 0 || ls_recorder_open_sink(world, &sink, NULL, &recorder) != LS_OK) puts("no viewer is watching");

    const uint64_t steps = argc > 3 ? strtoull(argv[3], NULL, 10) : UINT64_C(20) * RATE;
    for (uint64_t step = 0; step < steps; ++step) {
        play(world, recorder, step);
        if (recorder) nanosleep(&(struct timespec){.tv_nsec = 1000000000 / RATE}, NULL);
    }

    ls_recorder_close(recorder);
    if (connection >= 0) close(connection);
    const bool played = ls_world_step_number(world) == steps;
    printf("the final hash is %016" PRIx64 "\n", ls_world_hash(world));
    ls_world_destroy(world);
    return !played;
}
