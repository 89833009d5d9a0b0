/* A crane of two light links lifts a tonne. Its joints are attached, so they do not stretch or sag. */
#include <lockstep/lockstep.h>

#include <stdio.h>

enum { MAST = 1, BOOM, HOIST, LOAD };

static void add_body(ls_world *world, uint64_t key, double x, double y, ls_shape_def shape, float mass)
{
    ls_body_def def = ls_body_default();
    def.key = key;
    def.type = mass > 0 ? LS_BODY_DYNAMIC : LS_BODY_STATIC;
    def.position = ls_position_from_doubles(x, y, 0);
    ls_body_create(world, &def, NULL);
    ls_shape_create(world, (ls_body){key}, &shape, NULL);
    if (mass > 0) ls_body_override_mass(world, (ls_body){key}, LS_MASS_TOTAL, &(ls_mass){.mass = mass});
}

/* Makes the body a link of the one before it, on a joint whose axis is upright. */
static ls_joint add_link(ls_world *world, uint32_t type, uint64_t key, double x, double y)
{
    ls_joint_def def = ls_joint_default(type, (ls_body){key - 1}, (ls_body){key});
    ls_joint joint = {0};
    ls_joint_def_place(world, &def, ls_position_from_doubles(x, y, 0), (ls_vec3){0, 1, 0});
    ls_joint_create(world, &def, &joint);
    ls_articulation_attach(world, joint);
    return joint;
}

int main(void)
{
    const ls_world_def world_def = ls_world_default();
    ls_world *world = NULL;
    if (ls_world_create(&world_def, &world) != LS_OK) return 1;
    add_body(world, MAST, 0, 2.5, ls_shape_box(0.2f, 2.5f, 0.2f), 0);
    add_body(world, BOOM, 2, 5, ls_shape_box(2, 0.1f, 0.1f), 20);
    add_body(world, HOIST, 4, 2, ls_shape_sphere(0.1f), 1);
    add_body(world, LOAD, 4, 0.5, ls_shape_box(0.5f, 0.5f, 0.5f), 1000);
    const ls_joint slew = add_link(world, LS_JOINT_HINGE, BOOM, 0, 5);
    const ls_joint hoist = add_link(world, LS_JOINT_SLIDER, HOIST, 4, 2);
    add_link(world, LS_JOINT_BALL, LOAD, 4, 2);

    ls_joint_set_spring(world, slew, LS_AXIS_TWIST,
                        (ls_joint_spring){.target = 1, .hertz = 0.2f, .damping = 1, .max_force = 5000});
    ls_joint_set_limit(world, hoist, LS_AXIS_X, (ls_joint_limit){.lower = 0, .upper = 2});
    ls_joint_set_motor(world, hoist, LS_AXIS_X, (ls_joint_motor){.speed = 0.5f, .max_force = 20000});

    ls_link_state turned = {.size = sizeof turned}, raised = {.size = sizeof raised};
    for (int second = 1; second <= 8; ++second) {
        for (int step = 0; step < 60; ++step) ls_world_step(world);
        ls_link_get_state(world, slew, &turned);
        ls_link_get_state(world, hoist, &raised);
        printf("%d s: turned %.2f rad, raised %.2f m with %.0f N\n", second, (double)turned.position.x,
               (double)raised.position.x, (double)raised.force.x);
    }
    ls_world_destroy(world);
    return !(turned.position.x > 0.95f && raised.position.x > 1.999f && raised.position.x < 2.001f);
}
