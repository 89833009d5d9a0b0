/* A ball jumps up through a platform, and lands on top of it. */
#include <lockstep/lockstep.h>

#include <stdio.h>

enum { PLATFORM = 1, BALL = 2 };

static const float platform_top = 2.1f, radius = 0.25f;

static ls_shape add(ls_world *world, ls_body_def def, ls_shape_def shape)
{
    ls_shape made = {{0}, 0};
    ls_body_create(world, &def, NULL);
    ls_shape_create(world, (ls_body){def.key}, &shape, &made);
    return made;
}

static float height_of(const ls_world *world, ls_body body)
{
    ls_body_state state = {0};
    ls_body_get_state(world, body, &state);
    return ls_position_difference(state.position, (ls_position){0, 0, 0}).y;
}

int main(void)
{
    const ls_world_def world_def = ls_world_default();
    ls_world *world = NULL;
    if (ls_world_create(&world_def, &world) != LS_OK) return 1;

    ls_body_def def = ls_body_default();
    def.key = BALL;
    def.velocity.y = 12;
    const ls_shape ball = add(world, def, ls_shape_sphere(radius));
    def = ls_body_default();
    def.key = PLATFORM;
    def.type = LS_BODY_STATIC;
    def.position = ls_position_from_doubles(0, 2, 0);
    const ls_shape platform = add(world, def, ls_shape_box(3, 0.1f, 3));

    for (int step = 0; step < 240; ++step) {
        ls_world_collide(world);
        /* Whether or not they touch yet: a fast ball would otherwise be stopped by its sweep. */
        if (height_of(world, ball.body) < platform_top) ls_contact_disable(world, ball, platform);
        ls_world_solve(world);
    }

    const float gap = height_of(world, ball.body) - radius - platform_top;
    const bool landed = gap > -0.01f && gap < 0.01f;
    puts(landed ? "the ball rests on the platform" : "the ball is not on the platform");
    ls_world_destroy(world);
    return !landed;
}
