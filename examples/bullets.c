/* Fires a pellet at a light target that hangs before a thin wall. It hits the target, and neither passes the wall. */
#include <lockstep/lockstep.h>

#include <stdio.h>

static bool add(ls_world *world, ls_body_def def, double x, ls_shape_def shape, ls_body *body)
{
    def.position = ls_position_from_doubles(x, 0, 0);
    return ls_body_create(world, &def, body) == LS_OK && ls_shape_create(world, *body, &shape, NULL) == LS_OK;
}

static bool is_before_wall(const ls_world *world, ls_body body)
{
    ls_body_state state;
    return ls_body_get_state(world, body, &state) == LS_OK && state.position.x < 0;
}

int main(void)
{
    const ls_world_def world_def = ls_world_default();
    ls_world *world = NULL;
    if (ls_world_create(&world_def, &world) != LS_OK) return 1;

    ls_body_def wall_def = ls_body_default(), pellet_def = ls_body_default();
    wall_def.type = LS_BODY_STATIC;
    pellet_def.flags = LS_BODY_BULLET; /* without this, only static bodies would be sure to stop it */
    pellet_def.velocity.x = 300;
    ls_shape_def lead = ls_shape_sphere(0.02f);
    lead.density = 11000;
    lead.flags = LS_SHAPE_HIT_EVENTS;

    ls_body wall = {0}, target = {0}, pellet = {0};
    bool ok = add(world, wall_def, 0, ls_shape_box(0.01f, 5, 5), &wall) &&
              add(world, ls_body_default(), -1, ls_shape_box(0.01f, 0.1f, 0.1f), &target) &&
              add(world, pellet_def, -12, lead, &pellet);

    bool struck = false;
    for (int step = 0; ok && step < 10; ++step) {
        ok = ls_world_step(world) == LS_OK;
        uint32_t count;
        const ls_event *hits = ls_world_events(world, LS_EVENT_HIT, &count);
        for (uint32_t i = 0; i < count; ++i) {
            printf("step %d: a hit at %.0f m/s\n", step, (double)hits[i].speed);
            struck = struck || hits[i].a == target.key || hits[i].b == target.key;
        }
    }
    ok = ok && struck && is_before_wall(world, pellet) && is_before_wall(world, target);
    ls_world_destroy(world);
    return !ok;
}
