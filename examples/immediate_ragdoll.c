/* A ragdoll is shoved and falls on the floor, in immediate mode: there is no world, only these arrays.
 * Given a file name, it also records the fall for `lockstep view`. */
#include <lockstep/lockstep.h>

#include <stdio.h>

enum {
    FLOOR,
    PELVIS,
    CHEST,
    HEAD,
    THIGHS,
    SHINS = THIGHS + 2,
    ARMS = SHINS + 2,
    FOREARMS = ARMS + 2,
    BODIES = FOREARMS + 2
};

/* Copying this is a snapshot. */
typedef struct ragdoll {
    ls_immediate_body bodies[BODIES];
    ls_immediate_joint joints[BODIES];
    ls_immediate_contact contacts[BODIES * BODIES / 2];
    uint32_t joint_count, contact_count;
} ragdoll;

static ls_shape_def defs[BODIES];
static ls_immediate_shape shapes[BODIES];

/* An upright capsule. It may touch all that came before it but its parent. */
static void add_bone(ragdoll *doll, uint32_t bone, uint32_t parent, double x, double y, float radius, float half_height)
{
    defs[bone] = ls_shape_capsule(radius, half_height);
    shapes[bone] = (ls_immediate_shape){.def = &defs[bone], .body = bone};
    ls_immediate_body_init(&doll->bodies[bone], ls_position_from_doubles(x, y, 0));
    ls_immediate_mass(&defs[bone], 1, &doll->bodies[bone].mass, NULL);
    doll->bodies[bone].angular_damping = 2;
    for (uint32_t other = 0; other < bone; ++other)
        if (other != parent || parent == FLOOR)
            doll->contacts[doll->contact_count++] = (ls_immediate_contact){.shape_a = other, .shape_b = bone};
}

/* A joint's x axis is its twist: along the bone for a ball, and across it for a hinge. */
static void add_ball(ragdoll *doll, uint32_t bone, uint32_t parent, double x, double y, float cone)
{
    ls_immediate_joint *joint = &doll->joints[doll->joint_count++];
    const ls_quat upright = ls_quat_from_axis_angle((ls_vec3){0, 0, 1}, 1.5707964f);
    ls_immediate_joint_init(joint, LS_JOINT_BALL, doll->bodies, parent, bone, ls_position_from_doubles(x, y, 0),
                            upright);
    joint->axes[LS_AXIS_CONE].limit.upper = cone;
    joint->axes[LS_AXIS_TWIST].limit = (ls_joint_limit){-0.4f, 0.4f, 0, 0};
    joint->motor.max_torque = 1; /* friction */
}

static void add_hinge(ragdoll *doll, uint32_t bone, uint32_t parent, double x, double y, float lower, float upper)
{
    ls_immediate_joint *joint = &doll->joints[doll->joint_count++];
    ls_immediate_joint_init(joint, LS_JOINT_HINGE, doll->bodies, parent, bone, ls_position_from_doubles(x, y, 0),
                            (ls_quat){0, 0, 0, 1});
    joint->axes[LS_AXIS_TWIST].limit = (ls_joint_limit){lower, upper, 0, 0};
    joint->axes[LS_AXIS_TWIST].motor.max_force = 1;
}

static void build(ragdoll *doll)
{
    defs[FLOOR] = ls_shape_plane();
    shapes[FLOOR] = (ls_immediate_shape){.def = &defs[FLOOR], .body = FLOOR};
    ls_immediate_body_init(&doll->bodies[FLOOR], ls_position_from_doubles(0, 0, 0));
    add_bone(doll, PELVIS, FLOOR, 0, 1.02, 0.13f, 0.03f);
    add_bone(doll, CHEST, PELVIS, 0, 1.34, 0.14f, 0.08f);
    add_ball(doll, CHEST, PELVIS, 0, 1.16, 0.5f);
    add_bone(doll, HEAD, CHEST, 0, 1.69, 0.1f, 0.02f);
    add_ball(doll, HEAD, CHEST, 0, 1.56, 0.6f);
    for (uint32_t limb = THIGHS; limb < BODIES; ++limb) {
        const double side = limb % 2 ? 1 : -1;
        if (limb < SHINS) {
            add_bone(doll, limb, PELVIS, 0.1 * side, 0.71, 0.07f, 0.15f);
            add_ball(doll, limb, PELVIS, 0.1 * side, 0.93, 1.2f);
        } else if (limb < ARMS) {
            add_bone(doll, limb, limb - 2, 0.1 * side, 0.25, 0.055f, 0.19f);
            add_hinge(doll, limb, limb - 2, 0.1 * side, 0.49, 0, 2.3f);
        } else if (limb < FOREARMS) {
            add_bone(doll, limb, CHEST, 0.24 * side, 1.33, 0.05f, 0.1f);
            add_ball(doll, limb, CHEST, 0.24 * side, 1.48, 1.5f);
        } else {
            add_bone(doll, limb, limb - 2, 0.24 * side, 1.01, 0.04f, 0.13f);
            add_hinge(doll, limb, limb - 2, 0.24 * side, 1.18, -2.3f, 0);
        }
    }
}

/* Only a world can be recorded, so this one has a kinematic puppet of each body. */
static ls_world *make_puppets(const ragdoll *doll)
{
    const ls_world_def world_def = ls_world_default();
    ls_world *world = NULL;
    if (ls_world_create(&world_def, &world) != LS_OK) return NULL;
    for (uint32_t i = 0; i < BODIES; ++i) {
        ls_body_def def = ls_body_default();
        def.key = i + 1;
        def.type = i == FLOOR ? LS_BODY_STATIC : LS_BODY_KINEMATIC;
        def.position = doll->bodies[i].position;
        ls_body_create(world, &def, NULL);
        ls_shape_create(world, (ls_body){def.key}, &defs[i], NULL);
    }
    return world;
}

static void move_puppets(ls_world *world, const ragdoll *doll)
{
    for (uint32_t i = PELVIS; i < BODIES; ++i)
        ls_body_set_pose(world, (ls_body){i + 1}, doll->bodies[i].position, doll->bodies[i].rotation);
    ls_world_step(world);
}

/* `puppets` may be NULL. */
static bool run(ls_immediate *immediate, ragdoll *doll, int steps, ls_world *puppets)
{
    const ls_immediate_scene scene = {.size = sizeof scene,
                                      .bodies = doll->bodies,
                                      .body_count = BODIES,
                                      .shapes = shapes,
                                      .shape_count = BODIES,
                                      .contacts = doll->contacts,
                                      .contact_count = doll->contact_count,
                                      .joints = doll->joints,
                                      .joint_count = doll->joint_count};
    ls_error error;
    for (int step = 0; step < steps; ++step) {
        if (ls_immediate_collide(immediate, &scene, &error) != LS_OK ||
            ls_immediate_solve(immediate, &scene, &error) != LS_OK) {
            printf("%s\n", error.message);
            return false;
        }
        if (puppets) move_puppets(puppets, doll);
    }
    printf("the head is %.3f m above the floor\n", ls_fixed_to_double(doll->bodies[HEAD].position.y));
    return true;
}

int main(int argc, char **argv)
{
    static ragdoll doll, saved;
    ls_immediate *immediate = NULL;
    if (ls_immediate_create(LS_BACKEND_BEST, NULL, &immediate, NULL) != LS_OK) return 1;
    build(&doll);
    doll.bodies[CHEST].velocity = (ls_vec3){0.5f, 0, 3};
    ls_world *puppets = argc > 1 ? make_puppets(&doll) : NULL;
    ls_recorder *recorder = NULL;
    if (puppets && ls_recorder_open_file(puppets, argv[1], NULL, &recorder) != LS_OK) {
        printf("%s\n", ls_world_error(puppets));
        return 1;
    }
    bool ran = run(immediate, &doll, 20, puppets);
    saved = doll;
    ran = ran && run(immediate, &doll, 220, puppets) && run(immediate, &saved, 220, NULL);
    if (recorder && ls_recorder_close(recorder) != LS_OK) ran = false;
    ls_world_destroy(puppets);
    ls_immediate_destroy(immediate);
    const ls_fixed head = doll.bodies[HEAD].position.y;
    return !(ran && head > 0 && head < LS_FIXED_ONE / 3 && head == saved.bodies[HEAD].position.y);
}
