#include "bodies.h"
#include "print.h"

#include <inttypes.h>
#include <stdlib.h>

typedef void body_printer(ls_body body, const char *name, const ls_body_state *state, bool first);

static exit_status print_each_body(const ls_world *world, ls_position origin, body_printer *print)
{
    const uint32_t count = ls_world_bodies(world, NULL, 0);
    ls_body *bodies = calloc((size_t)count + 1, sizeof *bodies);
    if (!bodies) return fail("out of memory");
    ls_world_bodies(world, bodies, count);
    for (uint32_t i = 0; i < count; ++i) {
        ls_body_state state;
        if (ls_body_get_state(world, bodies[i], &state) != LS_OK) continue;
        state.position = ls_fixed_vec3_sub(state.position, origin);
        print(bodies[i], ls_body_name(world, bodies[i]), &state, i == 0);
    }
    free(bodies);
    return STATUS_OK;
}

static void print_json_body(ls_body body, const char *name, const ls_body_state *state, bool first)
{
    printf("%s\n  {\"key\": %" PRIu64, first ? "" : ",", body.key);
    if (name) {
        fputs(", \"name\": ", stdout);
        print_json_text(name);
    }
    print_json_position("position", state->position);
    const ls_quat q = state->rotation;
    printf(", \"rotation\": [%.9g, %.9g, %.9g, %.9g]", (double)q.x, (double)q.y, (double)q.z, (double)q.w);
    print_json_vector("velocity", state->velocity);
    print_json_vector("angular_velocity", state->angular_velocity);
    printf(", \"asleep\": %s}", state->asleep ? "true" : "false");
}

exit_status finish_state_json(ls_world *world, ls_position origin)
{
    printf("\"hash\": \"%016" PRIx64 "\", \"bodies\": [", ls_world_hash(world));
    const exit_status status = print_each_body(world, origin, print_json_body);
    if (status == STATUS_OK) puts("]}");
    return status;
}

static void print_table_row(ls_body body, const char *name, const ls_body_state *state, bool first)
{
    if (first) printf("\n%6s  %-9s %26s %23s  name\n", "key", "state", "position (m)", "velocity (m/s)");
    const char *motion = state->asleep ? "asleep" : "awake";
    if (state->type != LS_BODY_DYNAMIC) motion = state->type == LS_BODY_STATIC ? "static" : "kinematic";
    const ls_position at = state->position;
    const ls_vec3 v = state->velocity;
    print_line("%6" PRIu64 "  %-9s %8.3f %8.3f %8.3f %7.2f %7.2f %7.2f%s%s", body.key, motion, ls_fixed_to_double(at.x),
               ls_fixed_to_double(at.y), ls_fixed_to_double(at.z), (double)v.x, (double)v.y, (double)v.z,
               name ? "  " : "", name ? name : "");
}

exit_status print_body_table(const ls_world *world, ls_position origin)
{
    return print_each_body(world, origin, print_table_row);
}

void print_state_summary(ls_world *world)
{
    ls_world_stats stats = {.size = sizeof stats};
    if (ls_world_get_stats(world, &stats) == LS_OK)
        printf("  objects   %s (%" PRIu32 " awake), %s, %s\n", counted(stats.bodies, "body", "bodies").text,
               stats.awake_bodies, counted(stats.joints, "joint", "joints").text,
               counted(stats.contacts, "contact", "contacts").text);
    const uint32_t deformables = ls_world_deformables(world, NULL, 0);
    if (deformables) printf("            %s\n", counted(deformables, "deformable", "deformables").text);
    printf("  hash      %016" PRIx64 "\n", ls_world_hash(world));
}
