#include "core/geometry/cast/advance.h"
#include "core/geometry/cast/probe_parts.h"
#include "core/geometry/cast/screen.h"

#define SWEEP_TOLERANCE 2e-5f
/* A sweep that nears a surface by less than this for each metre runs along it. */
#define GRAZING_SLOPE 1e-5f

typedef struct sweep_search {
    const ls_encounter *meeting;
    ls_impact_query query;
    ls_screen screen;
} sweep_search;

/* Whether it comes no more than within touching of a plane that it now has `room` to. */
static bool only_grazes(const ls_probe *probe, ls_vec3 normal, float room, float fraction, float tolerance)
{
    const float slope = vec3_dot(probe->direction, normal);
    const float least = room - float_max(slope, 0.0f) * probe->length * (1.0f - fraction);
    return least > 0.0f || (slope <= GRAZING_SLOPE && least >= -tolerance);
}

/* What lands on a flat mesh, or slides along it, also touches the edges of triangles nearby. Those must act as the face
 * does. False if the triangle does not count. */
static bool meet_as_face(const sweep_search *search, const ls_piece *piece, ls_impact *impact, float tolerance)
{
    const ls_encounter *meeting = search->meeting;
    const ls_probe *probe = meeting->probe;
    const ls_pose pose = ls_path_pose(&search->query.path_a, impact->fraction);
    const bool in_front = ls_piece_faces(&probe->piece, pose_within(meeting->pose, pose), piece->triangle);
    const ls_vec3 front = quat_rotate(meeting->pose.rotation, ls_triangle_front(piece->triangle));
    const bool leaves = impact->separation >= -tolerance && vec3_dot(probe->direction, front) > GRAZING_SLOPE;
    if ((!in_front || leaves) && !(probe->flags & LS_QUERY_BACK_FACES)) return false;
    const ls_vec3 normal = in_front ? vec3_neg(front) : front;
    const float room = ls_piece_room(&probe->piece, &pose, piece, &meeting->pose, normal);
    if (room >= -tolerance && vec3_dot(front, front) > 0.0f) {
        impact->normal = normal;
        impact->separation = room;
    }
    return true;
}

static void sweep_piece(sweep_search *search, const ls_triangle *triangle, float earliest)
{
    const ls_encounter *meeting = search->meeting;
    const ls_probe *probe = meeting->probe;
    ls_piece piece;
    ls_piece_init(&piece, meeting->geometry, triangle);
    ls_advance_notes notes;
    ls_impact impact = ls_advance_to_impact(&search->query, &probe->piece, &piece, &notes);
    const float tolerance = notes.tolerance;
    if (impact.kind == LS_IMPACT_NONE || (triangle && !meet_as_face(search, &piece, &impact, tolerance))) return;

    ls_finding finding = {.point = impact.point, .normal = vec3_neg(impact.normal)};
    if (impact.kind == LS_IMPACT_AT_START && impact.separation < -tolerance) {
        if (probe->flags & LS_QUERY_SKIP_STARTED_INSIDE) return;
        finding.started_inside = true;
        finding.depth = -impact.separation;
    } else {
        if (only_grazes(probe, impact.normal, impact.separation, impact.fraction, tolerance)) return;
        /* The search stops a little short. Unless the blow is glancing, the rest of the way is as good as straight. */
        const float slope = vec3_dot(probe->direction, impact.normal);
        const float rest = slope > 0.1f ? float_max(impact.separation, 0.0f) / slope : 0.0f;
        finding.distance = float_min(impact.fraction * probe->length + rest, probe->length);
    }
    finding.distance = float_max(finding.distance, earliest);
    report(meeting, triangle, finding);
}

static uint32_t screen_leaf(void *context, const ls_leaf *leaf, float *enters)
{
    const sweep_search *search = context;
    return ls_screen_leaf(&search->screen, leaf, search->query.max_fraction, enters);
}

/* No finding is put nearer than `enter`, so whatever rounding does, nothing that counts is pruned. */
static bool try_triangle(void *context, const ls_triangle *triangle, float enter)
{
    sweep_search *search = context;
    sweep_piece(search, triangle, enter * search->meeting->probe->length);
    search->query.max_fraction = fraction_wanted(search->meeting);
    return wants_more(search->meeting);
}

static void sweep_surface(sweep_search *search)
{
    const ls_encounter *meeting = search->meeting;
    const ls_surface_view view = ls_view_from_surface(meeting);
    ls_surface_sweep way = sweep_along(meeting, &view, &search->query.max_fraction, search);
    way.screen = screen_leaf;
    way.visit = try_triangle;
    ls_screen_start(&search->screen, view.box, way.travel);
    ls_screen_follow(&search->screen, &meeting->probe->piece, view.pose, way.travel,
                     SWEEP_TOLERANCE + 2.0f * view.slack);
    ls_surface_visit_sweep(meeting->geometry, &way);
}

static void start_sweep(sweep_search *search, const ls_encounter *meeting, float max_fraction)
{
    const ls_probe *probe = meeting->probe;
    const ls_pose centered = pose_of(vec3_all(0.0f), quat_identity());
    search->meeting = meeting;
    search->query = (ls_impact_query){.a = &probe->geometry,
                                      .b = meeting->geometry,
                                      .path_a = {.start = probe->pose,
                                                 .shape = centered,
                                                 .displacement = vec3_scale(probe->direction, probe->length)},
                                      .path_b = {.start = meeting->pose, .shape = centered},
                                      .tolerance = SWEEP_TOLERANCE,
                                      .max_fraction = max_fraction};
}

void ls_probe_sweep(const ls_encounter *meeting)
{
    sweep_search search;
    start_sweep(&search, meeting, fraction_wanted(meeting));
    if (geometry_is_surface(meeting->geometry))
        sweep_surface(&search);
    else
        sweep_piece(&search, NULL, 0.0f);
}

void ls_probe_sweep_triangle(const ls_encounter *meeting, const ls_triangle *triangle)
{
    sweep_search search;
    start_sweep(&search, meeting, 1.0f);
    sweep_piece(&search, triangle, 0.0f);
}
