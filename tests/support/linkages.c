#include "support/linkages.h"

#include "support/expect.h"

#include <math.h>

ls_joint add_link(ls_world *world, uint32_t type, ls_body parent, ls_body child, spot anchor, ls_vec3 axis)
{
    const ls_joint joint = add_placed(world, ls_joint_default(type, parent, child), anchor, axis);
    must(ls_articulation_attach(world, joint));
    return joint;
}

ls_body add_rod(ls_world *world, spot from, spot to, float girth, float mass)
{
    const double length = distance_between(from, to);
    const spot along = {(to.x - from.x) / length, (to.y - from.y) / length, (to.z - from.z) / length};
    ls_body_def def = body_at(LS_BODY_DYNAMIC, (from.x + to.x) / 2, (from.y + to.y) / 2, (from.z + to.z) / 2);
    if (along.x > -0.999999) def.rotation = (ls_quat){0, (float)-along.z, (float)along.y, (float)(1 + along.x)};
    ls_shape_def box = ls_shape_box((float)length / 2, girth / 2, girth / 2);
    box.density = mass / ((float)length * girth * girth);
    return add_solid(world, def, box);
}

ls_link_state link_state_of(const ls_world *world, ls_joint joint)
{
    ls_link_state state = {.size = sizeof state};
    EXPECT(ls_link_get_state(world, joint, &state) == LS_OK);
    return state;
}

static ls_joint_axis_state quiet_axis_of(const ls_world *world, ls_joint joint, uint32_t axis)
{
    ls_joint_axis_state state = {.size = sizeof state};
    EXPECT(ls_joint_get_axis(world, joint, axis, &state) == LS_OK);
    return state;
}

double gap_of(const ls_world *world, ls_joint joint)
{
    return (double)quiet_axis_of(world, joint, LS_AXIS_DISTANCE).position;
}

double excess_of(const ls_world *world, ls_joint joint)
{
    const uint32_t axes[] = {LS_AXIS_TWIST, LS_AXIS_SWING_Y, LS_AXIS_SWING_Z, LS_AXIS_CONE};
    float excess = 0;
    for (size_t i = 0; i < sizeof axes / sizeof *axes; ++i) {
        const ls_joint_axis_state now = quiet_axis_of(world, joint, axes[i]);
        excess = fmaxf(excess, fmaxf(now.limit.lower - now.position, now.position - now.limit.upper));
    }
    return (double)excess;
}

static spot plus_times(spot a, spot b, double times)
{
    return (spot){a.x + b.x * times, a.y + b.y * times, a.z + b.z * times};
}

static void add_to_totals(totals *sum, const ls_body_state *state, const ls_mass *mass)
{
    const ls_quat axes = ls_quat_mul(state->rotation, mass->inertia_rotation);
    const ls_vec3 spin = ls_quat_rotate((ls_quat){-axes.x, -axes.y, -axes.z, axes.w}, state->angular_velocity);
    const ls_vec3 own = {spin.x * mass->inertia.x, spin.y * mass->inertia.y, spin.z * mass->inertia.z};
    const ls_position center = ls_position_offset(state->position, ls_quat_rotate(state->rotation, mass->center));
    const spot r = {ls_fixed_to_double(center.x), ls_fixed_to_double(center.y), ls_fixed_to_double(center.z)};
    const spot v = spot_of(state->velocity),
               moment = {r.y * v.z - r.z * v.y, r.z * v.x - r.x * v.z, r.x * v.y - r.y * v.x};
    const double m = (double)mass->mass;
    sum->mass += m;
    sum->kinetic +=
        (m * (v.x * v.x + v.y * v.y + v.z * v.z) + (double)(own.x * spin.x + own.y * spin.y + own.z * spin.z)) / 2;
    sum->potential += m * GRAVITY * r.y;
    sum->center = plus_times(sum->center, r, m);
    sum->momentum = plus_times(sum->momentum, v, m);
    sum->angular_momentum =
        plus_times(plus_times(sum->angular_momentum, moment, m), spot_of(ls_quat_rotate(axes, own)), 1);
}

totals totals_of(const ls_world *world)
{
    enum { MOST = 256 };
    ls_body bodies[MOST];
    totals sum = {0};
    const uint32_t count = ls_world_bodies(world, bodies, MOST);
    EXPECT(count <= MOST);
    for (uint32_t i = 0; i < count; ++i) {
        ls_body_state state;
        ls_mass mass;
        EXPECT(ls_body_get_state(world, bodies[i], &state) == LS_OK &&
               ls_body_get_mass(world, bodies[i], &mass) == LS_OK);
        add_to_totals(&sum, &state, &mass);
    }
    sum.center = plus_times((spot){0, 0, 0}, sum.center, 1 / sum.mass);
    return sum;
}

void add_mesh_stairs(ls_world *world)
{
    enum { STEPS = 12, CORNERS = 2 * STEPS + 2 };
    ls_vec3 vertices[2 * CORNERS];
    uint32_t indices[6 * (CORNERS - 1)], count = 0;
    for (uint32_t i = 0; i < CORNERS; ++i) {
        const uint32_t run = (i - 1) / 2, rise = STEPS - i / 2;
        const float x = i == 0 ? -10 : i == CORNERS - 1 ? 30 : 0.28f * (float)run;
        vertices[(size_t)2 * i] = (ls_vec3){x, 0.18f * (float)rise, -15};
        vertices[2 * i + 1] = (ls_vec3){x, 0.18f * (float)rise, 15};
        const uint32_t quad[6] = {0, 1, 2, 2, 1, 3};
        for (int k = 0; i + 1 < CORNERS && k < 6; ++k) indices[count++] = 2 * i + quad[k];
    }
    ls_mesh_def def = {.size = sizeof def};
    def.vertices = vertices;
    def.vertex_count = 2 * CORNERS;
    def.indices = indices;
    def.triangle_count = count / 3;
    ls_asset *mesh = NULL;
    must(ls_mesh_create(&def, NULL, &mesh, NULL));
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), ls_shape_mesh(mesh));
    ls_asset_release(mesh);
}

ls_ragdoll add_humanoid(ls_world *world, uint32_t kind, uint64_t key, spot at, ls_quat rotation, ls_vec3 velocity)
{
    const ls_humanoid person = ls_humanoid_default();
    ls_bone_def bones[LS_HUMANOID_BONES] = {{.size = sizeof *bones}};
    must(ls_humanoid_get_bones(&person, bones, LS_HUMANOID_BONES, NULL));
    ls_ragdoll_def def = ls_ragdoll_default(kind, bones, LS_HUMANOID_BONES);
    def.key = key;
    def.position = ls_position_from_doubles(at.x, at.y, at.z);
    def.rotation = rotation;
    def.velocity = velocity;
    ls_ragdoll ragdoll = {0};
    ck_assert_msg(ls_ragdoll_create(world, &def, &ragdoll) == LS_OK, "%s", ls_world_error(world));
    return ragdoll;
}
