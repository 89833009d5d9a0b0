/* Makes each part enclose a volume: by closing its holes, or by giving it a thickness. */
#include "core/geometry/solid/draft.h"
#include "core/geometry/tensor.h"

/* A rim that spans less than this share of its part's area is a crack, as beside a T-junction, and needs no lid. */
#define CRACK_SHARE 1e-5f

/* Of rim edges that hang together. */
typedef struct hole {
    ls_vec3 middle, area; /* about its first vertex */
    uint32_t edges, face, lid_vertex;
} hole;

/* It has the material and the part of the face `like`. */
static bool add_face(ls_solid_draft *draft, uint32_t like, uint32_t a, uint32_t b, uint32_t c)
{
    const unsigned char material = draft->materials.items[like];
    const uint32_t part = draft->part_of.items[like];
    return LS_PUSH(draft->allocator, draft->indices, a) && LS_PUSH(draft->allocator, draft->indices, b) &&
           LS_PUSH(draft->allocator, draft->indices, c) && LS_PUSH(draft->allocator, draft->part_of, part) &&
           LS_PUSH(draft->allocator, draft->materials, material);
}

/* `holes` is by vertex, and each hole lies at its first. */
static void measure_holes(ls_solid_draft *draft, hole *holes, float largest_hole)
{
    const ls_rim_edge *rims = draft->rims.items;
    const ls_vec3 *vertices = draft->vertices.items;
    for (uint32_t i = 0; i < draft->rims.count; ++i) sets_join(&draft->links, rims[i].tail, rims[i].head);
    for (uint32_t i = 0; i < draft->rims.count; ++i) {
        const uint32_t first = set_of(&draft->links, rims[i].tail);
        const ls_vec3 tail = vec3_sub(vertices[rims[i].tail], vertices[first]);
        const ls_vec3 head = vec3_sub(vertices[rims[i].head], vertices[first]);
        hole *gap = &holes[first];
        *gap = (hole){vec3_add(gap->middle, tail), vec3_add_scaled(gap->area, vec3_cross(tail, head), 0.5f),
                      gap->edges + 1, rims[i].face, LS_NONE};
    }
    for (uint32_t i = 0; i < draft->links.count; ++i) {
        if (!holes[i].edges) continue;
        ls_solid_part *part = part_of(draft, holes[i].face);
        part->open_area += vec3_length(holes[i].area);
        if (part->is_sheet || part->open_area <= float_max(largest_hole, CRACK_SHARE) * part->area) continue;
        part->is_sheet = true;
        ++draft->repairs.thickened_sheets;
    }
}

static bool add_lids(ls_solid_draft *draft, hole *holes)
{
    for (uint32_t i = 0; i < draft->rims.count; ++i) {
        const ls_rim_edge rim = draft->rims.items[i];
        const uint32_t first = set_of(&draft->links, rim.tail);
        const ls_solid_part *part = part_of(draft, rim.face);
        hole *gap = &holes[first];
        if (part->is_sheet || vec3_length(gap->area) <= CRACK_SHARE * part->area) continue;
        if (gap->lid_vertex == LS_NONE) {
            const ls_vec3 middle = vec3_add_scaled(draft->vertices.items[first], gap->middle, 1.0f / (float)gap->edges);
            gap->lid_vertex = draft->vertices.count;
            if (!LS_PUSH(draft->allocator, draft->vertices, middle)) return false;
            ++draft->repairs.closed_holes;
        }
        if (!add_face(draft, rim.face, rim.head, rim.tail, gap->lid_vertex)) return false;
    }
    return true;
}

bool ls_solid_close_holes(ls_solid_draft *draft, float largest_hole)
{
    const uint32_t count = draft->vertices.count;
    if (!draft->rims.count) return true;
    if (!sets_start(draft->allocator, &draft->links, count)) return false;
    hole *holes = ls_allocate_zeroed(draft->allocator, count, sizeof *holes);
    if (!holes) return false;
    measure_holes(draft, holes, largest_hole);
    const bool closed = add_lids(draft, holes);
    ls_release(draft->allocator, holes, count, sizeof *holes);
    return closed;
}

/* Sums over the normals of the faces at a vertex. */
typedef struct fan {
    ls_sym3 squares;
    ls_vec3 normals;
} fan;

/* The step that comes nearest to rising 1 above each face's plane, by damped least squares. */
static ls_vec3 step_off(const fan *faces)
{
    const ls_sym3 s = faces->squares;
    const float damping = 1e-3f * (s.xx + s.yy + s.zz) + 1e-6f;
    const ls_vec3 x = {s.xx + damping, s.xy, s.xz}, y = {s.xy, s.yy + damping, s.yz}, z = {s.xz, s.yz, s.zz + damping};
    const ls_mat3 cofactors = {vec3_cross(y, z), vec3_cross(z, x), vec3_cross(x, y)};
    return no_longer_than(vec3_scale(mat3_apply(cofactors, faces->normals), 1.0f / vec3_dot(x, cofactors.x)), 2.0f);
}

/* The copy of vertex v is v + `count`. */
static bool add_backs_and_sides(ls_solid_draft *draft, fan *fans, uint32_t count)
{
    for (uint32_t face = 0, faces = face_count(draft); face < faces; ++face) {
        if (!part_of(draft, face)->is_sheet) continue;
        const uint32_t *at = face_at(draft, face);
        const ls_vec3 area = face_area(draft, face), normal = vec3_scale(area, 1.0f / (vec3_length(area) + LS_TINY));
        for (uint32_t k = 0; k < 3; ++k)
            fans[at[k]] = (fan){sym3_add_scaled(fans[at[k]].squares, sym3_outer(normal), 1.0f),
                                vec3_add(fans[at[k]].normals, normal)};
        if (!add_face(draft, face, at[0] + count, at[2] + count, at[1] + count)) return false;
    }
    for (uint32_t i = 0; i < draft->rims.count; ++i) {
        const ls_rim_edge rim = draft->rims.items[i];
        if (part_of(draft, rim.face)->is_sheet &&
            !(add_face(draft, rim.face, rim.head, rim.tail, rim.tail + count) &&
              add_face(draft, rim.face, rim.head, rim.tail + count, rim.head + count)))
            return false;
    }
    return true;
}

bool ls_solid_thicken_sheets(ls_solid_draft *draft, float thickness)
{
    const uint32_t count = draft->vertices.count;
    if (!draft->repairs.thickened_sheets) return true;
    if (!LS_RESIZE(draft->allocator, draft->vertices, 2 * (uint64_t)count)) return false;
    fan *fans = ls_allocate_zeroed(draft->allocator, count, sizeof *fans);
    if (!fans) return false;
    const bool added = add_backs_and_sides(draft, fans, count);
    ls_vec3 *vertices = draft->vertices.items;
    for (uint32_t i = 0; i < count; ++i)
        vertices[count + i] = vec3_add_scaled(vertices[i], step_off(&fans[i]), -thickness);
    ls_release(draft->allocator, fans, count, sizeof *fans);
    return added;
}
