/* Asks a small world what a game would: a shot, a step down, a blast, and the nearest cover. */
#include <lockstep/lockstep.h>

#include <stdio.h>

enum { GROUND = 1, PLAYER, CRATE, BARREL };

static void add(ls_world *world, uint64_t key, uint32_t type, double x, double y, ls_shape_def shape)
{
    ls_body_def def = ls_body_default();
    def.key = key;
    def.type = type;
    def.position = ls_position_from_doubles(x, y, 0);
    ls_body_create(world, &def, NULL);
    ls_shape_create(world, (ls_body){key}, &shape, NULL);
}

/* Prints the hits, and says whether there are that many and the first is that one. */
static bool ask(const ls_world *world, const char *what, const ls_query *query, uint32_t wanted, uint64_t key,
                float distance)
{
    enum { ROOM = 8 };
    ls_hit hits[ROOM];
    uint32_t count;
    ls_error error;
    if (ls_world_query(world, query, hits, ROOM, &count, &error) != LS_OK) puts(error.message);
    for (uint32_t i = 0; i < count && i < ROOM; ++i)
        printf("%s: body %u at %.2f m\n", what, (unsigned)hits[i].shape.body.key, (double)hits[i].distance);
    return count > 0 && count == wanted && hits[0].shape.body.key == key && hits[0].distance > distance - 0.001f &&
           hits[0].distance < distance + 0.001f;
}

int main(void)
{
    const ls_world_def world_def = ls_world_default();
    ls_world *world = NULL;
    if (ls_world_create(&world_def, &world) != LS_OK) return 1;
    const ls_shape_def capsule = ls_shape_capsule(0.3f, 0.6f), blast = ls_shape_sphere(2);
    add(world, GROUND, LS_BODY_STATIC, 0, 0, ls_shape_plane());
    add(world, PLAYER, LS_BODY_KINEMATIC, 0, 1.5, capsule);
    add(world, CRATE, LS_BODY_DYNAMIC, 5, 1, ls_shape_box(1, 1, 1));
    add(world, BARREL, LS_BODY_DYNAMIC, 8, 1, ls_shape_capsule(0.5f, 0.5f));

    const ls_position center = ls_position_from_doubles(0, 1.5, 0);
    const ls_body player = {PLAYER};
    ls_query shot = ls_query_ray(center, (ls_vec3){100, 0, 0});
    shot.filter.ignored = &player;
    shot.filter.ignored_count = 1;
    bool right = ask(world, "shot", &shot, 1, CRATE, 4);

    ls_query step_down = ls_query_sweep(&capsule, center, (ls_vec3){0, -2, 0});
    step_down.filter = shot.filter;
    right &= ask(world, "step down", &step_down, 1, GROUND, 0.6f);

    ls_query caught = ls_query_overlap(&blast, ls_position_from_doubles(7, 1, 0));
    caught.filter.body_types = 1 << LS_BODY_DYNAMIC;
    right &= ask(world, "blast", &caught, 2, BARREL, -1.5f);

    ls_query cover = ls_query_closest_point(center, 20);
    cover.filter = caught.filter;
    right &= ask(world, "cover", &cover, 1, CRATE, 4);

    ls_world_destroy(world);
    return !right;
}
