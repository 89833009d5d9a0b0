#include "modules/articulation/coupling.h"

/* A link is taken to keep this share of its mobility as a free body, or a constraint that no joint can relieve would
 * push without end. */
#define LEAST_MOBILITY 1e-4f

static ls_sym3 sym3_scale(ls_sym3 m, float factor)
{
    return (ls_sym3){m.xx * factor, m.yy * factor, m.zz * factor, m.xy * factor, m.xz * factor, m.yz * factor};
}

void ls_workbench_set_up(ls_workbench *bench, const ls_coupling *coupling, const ls_solver_work *work)
{
    bench->work = *work;
    bench->work.nodes = bench->nodes;
    bench->work.masses = bench->masses;
    bench->batch.slots[0] = coupling->active.slot;
    bench->batch.count = bench->batch.framed = 1;
    bench->batch.point_count = coupling->active.point_count;
    for (uint32_t side = 0; side < 2; ++side) {
        const ls_link *link = coupling->links[side];
        const bool carries = coupling->nodes[side] == LS_CARRIER;
        ls_node *node = &bench->nodes[side + 1];
        ls_node_mass *mass = &bench->masses[side + 1];
        bench->batch.nodes[side][0] = side + 1;
        bench->batch.sinks[side][0] = 0;
        bench->batch.body_slots[side][0] = coupling->active.body_slots[side];
        *node = carries ? coupling->carrier : work->nodes[coupling->nodes[side]];
        *mass = work->masses[carries ? 0 : coupling->nodes[side]];
        if (!link) continue;
        node->velocity = link->velocity.linear;
        node->angular_velocity = link->velocity.angular;
        mass->inverse_mass *= LEAST_MOBILITY;
        mass->inverse_inertia = sym3_scale(mass->inverse_inertia, LEAST_MOBILITY);
    }
}

/* The unit impulses on one side, about the point at `origin` from its centre of mass. */
static void unit_impulses(const ls_coupling *coupling, int side, ls_vec3 origin, ls_spatial units[LS_COORDINATES])
{
    const ls_vec3 arm = vec3_sub(coupling->arms[side], origin),
                  axes[3] = {coupling->axes.x, coupling->axes.y, coupling->axes.z};
    for (int i = 0; i < 3; ++i) {
        const ls_vec3 axis = side ? axes[i] : vec3_neg(axes[i]);
        units[i] = spatial_of(axis, vec3_cross(arm, axis));
        units[3 + i] = spatial_of(vec3_all(0.0f), axis);
    }
}

static lane_mass mass_of(const ls_solver_work *work, uint32_t node)
{
    return gather_masses(work, &node);
}

void ls_coupling_weigh_bodies(ls_coupling *coupling, const ls_workbench *bench)
{
    memset(coupling->mobility, 0, sizeof coupling->mobility);
    for (int side = 0; side < 2; ++side) {
        const lane_mass mass = mass_of(&bench->work, (uint32_t)side + 1);
        const ls_vec3 mobility = vec3_of_lanes(cautious_mobility(&mass));
        ls_spatial units[LS_COORDINATES];
        unit_impulses(coupling, side, vec3_all(0.0f), units);
        for (int i = 0; i < LS_COORDINATES; ++i) {
            const ls_spatial answer = spatial_of(vec3_mul(units[i].linear, mobility),
                                                 sym3_apply(bench->masses[side + 1].inverse_inertia, units[i].angular));
            for (int k = 0; k <= i; ++k) coupling->mobility[i][k] += spatial_dot(answer, units[k]);
        }
    }
}

static void tabulate_units(const ls_coupling *coupling, int side, ls_unit_impulses *table)
{
    ls_spatial units[LS_COORDINATES];
    unit_impulses(coupling, side, coupling->links[side]->arms[1], units);
    *table = (ls_unit_impulses){0};
    for (int i = 0; i < LS_COORDINATES; ++i) {
        const ls_vec3 linear = units[i].linear, angular = units[i].angular;
        const float parts[6] = {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
        LS_UNROLL for (int k = 0; k < 6; ++k) table->parts[k][i] = parts[k];
    }
}

/* A parent lies before its links, so climbing from the later of the two finds where two paths in one tree meet. */
static void climb_trees(const ls_coupling *coupling, ls_tree_answer *answer)
{
    ls_link *at[2] = {coupling->links[0], coupling->links[1]};
    ls_unit_impulses units[2];
    const bool one_tree = at[0] && at[1] && at[0]->tree == at[1]->tree;
    for (int side = 0; side < 2; ++side)
        if (at[side]) tabulate_units(coupling, side, &units[side]);
    while (at[0] || at[1]) {
        if (at[0] == at[1]) {
            for (int k = 0; k < 6; ++k)
                for (int i = 0; i < LS_PADDED_COORDINATES; ++i) units[0].parts[k][i] += units[1].parts[k][i];
            at[1] = NULL;
        }
        const int side = !at[0] || (one_tree && at[1] && at[1] > at[0]);
        ls_link *link = at[side];
        ls_cross_joint(link->freedoms, link->freedom_count, link->span, &units[side], answer->response, answer->speeds);
        link->next_on_path = answer->path;
        answer->path = link;
        at[side] = link->parent;
    }
}

/* About its pivot: what the impulses that have reached the freedoms will add to its velocity. */
static ls_spatial pending_velocity(ls_link *link)
{
    ls_link *path = NULL;
    ls_spatial change = spatial_zero();
    for (; link; path = link, link = link->parent) link->next_on_path = path;
    for (; path; path = path->next_on_path) {
        change = velocity_moved(change, path->span);
        for (uint32_t i = path->freedom_count; i-- > 0;) pass_back(&path->freedoms[i], &change);
    }
    return change;
}

ls_spatial ls_coupling_pending_speed(const ls_coupling *coupling)
{
    ls_spatial sides[2] = {spatial_zero(), spatial_zero()};
    for (int side = 0; side < 2; ++side) {
        ls_link *link = coupling->links[side];
        if (link && link->tree->pushed)
            sides[side] = velocity_moved(pending_velocity(link), vec3_sub(coupling->arms[side], link->arms[1]));
    }
    return spatial_sub(sides[1], sides[0]);
}

static ls_spatial from_coordinates(const ls_coupling *coupling, const float parts[LS_COORDINATES])
{
    return spatial_of(mat3_apply(coupling->axes, vec3_of(parts[0], parts[1], parts[2])),
                      mat3_apply(coupling->axes, vec3_of(parts[3], parts[4], parts[5])));
}

static void to_coordinates(const ls_coupling *coupling, ls_spatial value, float parts[LS_COORDINATES])
{
    lane3_put(parts, lane3_spread(mat3_apply_transposed(coupling->axes, value.linear)));
    lane3_put(parts + 3, lane3_spread(mat3_apply_transposed(coupling->axes, value.angular)));
}

/* Only the relative velocity matters, so the second body is given it all. */
void ls_workbench_add_speed(ls_workbench *bench, const ls_coupling *coupling, ls_spatial relative)
{
    const ls_spatial more = velocity_moved(relative, vec3_neg(coupling->arms[1]));
    bench->nodes[2].velocity = vec3_add(bench->nodes[2].velocity, more.linear);
    bench->nodes[2].angular_velocity = vec3_add(bench->nodes[2].angular_velocity, more.angular);
}

void ls_coupling_ask(const ls_coupling *coupling, ls_workbench *bench, ls_tree_answer *answer)
{
    *answer = (ls_tree_answer){.path = NULL};
    memcpy(answer->response, coupling->mobility, sizeof answer->response);
    climb_trees(coupling, answer);
    ls_workbench_add_speed(bench, coupling, from_coordinates(coupling, answer->speeds));
}

ls_spatial ls_answer_to(const ls_coupling *coupling, const ls_tree_answer *answer, ls_spatial impulse)
{
    float parts[LS_COORDINATES], speeds[LS_COORDINATES] = {0};
    to_coordinates(coupling, impulse, parts);
    for (int i = 0; i < LS_COORDINATES; ++i)
        for (int k = 0; k < LS_COORDINATES; ++k)
            speeds[i] += (k <= i ? answer->response[i][k] : answer->response[k][i]) * parts[k];
    return from_coordinates(coupling, speeds);
}

void ls_coupling_push_body(const ls_coupling *coupling, const ls_solver_work *work, int side, ls_spatial impulse)
{
    const uint32_t at = coupling->nodes[side];
    ls_link *link = coupling->links[side];
    if (link) link->load = spatial_add(link->load, impulse);
    if (link || !at || at == LS_CARRIER) return;
    ls_node *node = &work->nodes[at];
    node->velocity = vec3_add(node->velocity, vec3_mul(impulse.linear, vec3_of_lanes(mass_of(work, at).mobility)));
    node->angular_velocity =
        vec3_add(node->angular_velocity, sym3_apply(work->masses[at].inverse_inertia, impulse.angular));
}

void ls_coupling_push(const ls_coupling *coupling, const ls_solver_work *work, const ls_tree_answer *answer,
                      ls_spatial impulse)
{
    float parts[LS_COORDINATES];
    to_coordinates(coupling, impulse, parts);
    for (int side = 0; side < 2; ++side)
        ls_coupling_push_body(coupling, work, side, impulse_on_side(coupling, side, impulse));
    for (ls_link *link = answer->path; link; link = link->next_on_path)
        for (ls_freedom *freedom = link->freedoms; freedom < link->freedoms + link->freedom_count; ++freedom)
            for (int i = 0; i < LS_COORDINATES; ++i) freedom->impulse += freedom->leverage[i] * parts[i];
}
