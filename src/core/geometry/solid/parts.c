/* Which faces hang together, and which way round they should be. */
#include "core/geometry/solid/draft.h"
#include "core/geometry/solid/winding.h"

/* An edge's item holds its two vertices, lowest first; and twice its face, plus 1 if that runs from the highest. */
static bool list_edges(ls_solid_draft *draft)
{
    if (!sorting_start(draft, 3 * face_count(draft))) return false;
    for (uint32_t face = 0; face < face_count(draft); ++face)
        for (uint32_t k = 0; k < 3 && !face_is_dropped(draft, face); ++k) {
            const uint32_t tail = face_at(draft, face)[k], head = face_at(draft, face)[next_corner(k)];
            draft->sorted.items[draft->sorted.count++] =
                (ls_sort_item){{u32_min(tail, head), u32_max(tail, head), 0}, 2 * (uint64_t)face + (tail > head)};
        }
    sorting_finish(draft);
    return true;
}

/* Each face has two sides, 2f and 2f + 1. Where just two faces meet, their sides are joined as they continue each
 * other, and then the side with more area in front becomes the front. */
static bool wind_alike(ls_solid_draft *draft)
{
    const uint32_t count = face_count(draft);
    LS_ARRAY(float) fronts = {0};
    const uint32_t sides = 2 * count;
    if (!sets_start(draft->allocator, &draft->links, sides) || !LS_RESIZE(draft->allocator, fronts, sides))
        return false;
    ls_sort_item *edges = draft->sorted.items;
    for (uint32_t first = 0, end; first < draft->sorted.count; first = end) {
        end = sorted_run_end(draft, first);
        if (end != first + 2) continue;
        const uint32_t a = (uint32_t)edges[first].value, b = (uint32_t)edges[first + 1].value;
        sets_join(&draft->links, a, b ^ 1);
        sets_join(&draft->links, a ^ 1, b);
    }
    for (uint32_t side = 0; side < sides; ++side) fronts.items[side] = 0.0f;
    for (uint32_t face = 0; face < count; ++face)
        fronts.items[set_of(&draft->links, 2 * face)] += vec3_length(face_area(draft, face));
    uint32_t *is_turned = draft->part_of.items;
    for (uint32_t face = 0; face < count; ++face) {
        const uint32_t front = set_of(&draft->links, 2 * face), back = set_of(&draft->links, 2 * face + 1);
        is_turned[face] =
            fronts.items[back] != fronts.items[front] ? fronts.items[back] > fronts.items[front] : back < front;
        if (is_turned[face]) face_turn(draft, face);
        draft->repairs.turned_triangles += is_turned[face];
    }
    for (uint32_t i = 0; i < draft->sorted.count; ++i) edges[i].value ^= is_turned[edges[i].value / 2];
    LS_FREE(draft->allocator, fronts);
    return true;
}

/* Joins the faces at each edge, and lists the edges that more of them follow one way than the other. */
static bool join_at_edges(ls_solid_draft *draft)
{
    const ls_sort_item *edges = draft->sorted.items;
    for (uint32_t first = 0, end; first < draft->sorted.count; first = end) {
        end = sorted_run_end(draft, first);
        const uint32_t face = (uint32_t)edges[first].value / 2;
        int32_t surplus = 0;
        for (uint32_t i = first; i < end; ++i) {
            sets_join(&draft->part_of, face, (uint32_t)edges[i].value / 2);
            surplus += edges[i].value & 1 ? -1 : 1;
        }
        const ls_rim_edge rim = {(uint32_t)edges[first].key[surplus < 0], (uint32_t)edges[first].key[surplus > 0],
                                 face};
        for (int32_t left = surplus < 0 ? -surplus : surplus; left > 0; --left)
            if (!LS_PUSH(draft->allocator, draft->rims, rim)) return false;
    }
    return true;
}

/* Faces that meet at T-junctions share no edge, but their rims share vertices. */
static bool join_at_rims(ls_solid_draft *draft)
{
    if (!LS_RESIZE(draft->allocator, draft->links, draft->vertices.count)) return false;
    uint32_t *face_of = draft->links.items;
    for (uint32_t i = 0; i < draft->rims.count; ++i) face_of[draft->rims.items[i].tail] = draft->rims.items[i].face;
    for (uint32_t i = 0; i < draft->rims.count; ++i)
        sets_join(&draft->part_of, face_of[draft->rims.items[i].tail], draft->rims.items[i].face);
    return true;
}

bool ls_solid_find_parts(ls_solid_draft *draft)
{
    const uint32_t count = face_count(draft);
    if (!LS_RESIZE(draft->allocator, draft->part_of, count) || !list_edges(draft) || !wind_alike(draft) ||
        !sets_start(draft->allocator, &draft->part_of, count) || !join_at_edges(draft) || !join_at_rims(draft))
        return false;
    /* A face points to an earlier one of its part, which by then holds the part's number. */
    uint32_t *part = draft->part_of.items;
    for (uint32_t face = 0; face < count; ++face) {
        const bool is_first = part[face] == face;
        part[face] = is_first ? draft->parts.count : part[part[face]];
        if (is_first && !LS_PUSH(draft->allocator, draft->parts, (ls_solid_part){0})) return false;
        part_of(draft, face)->area += 0.5f * vec3_length(face_area(draft, face));
    }
    return true;
}

/* Whether the parts whose volume has that sign hold the point. */
static bool is_enclosed(const ls_solid_draft *draft, const ls_surface *mesh, ls_vec3 point, float sign)
{
    const ls_geometry geometry = {.type = LS_SHAPE_MESH, .surface = mesh};
    ls_walk walk;
    walk_start(&walk, &geometry, line_box(mesh, point, 0));
    int32_t winding = 0;
    for (ls_triangle triangle; mesh_walk_next(&walk, &triangle);) {
        const ls_piercing piercing = line_pierces(&triangle, point, 0);
        if (piercing.at < 0.0f && part_of(draft, triangle.number)->volume * sign > 0.0f) winding += piercing.entries;
    }
    return winding != 0;
}

bool ls_solid_turn_parts(ls_solid_draft *draft, const ls_surface *mesh)
{
    const ls_vec3 middle = vec3_scale(vec3_add(mesh->bounds.lower, mesh->bounds.upper), 0.5f);
    for (uint32_t face = 0; face < face_count(draft); ++face)
        part_of(draft, face)->volume +=
            vec3_dot(face_area(draft, face), vec3_sub(draft->vertices.items[face_at(draft, face)[0]], middle)) / 6.0f;
    float largest = 0.0f;
    for (uint32_t i = 0; i < draft->parts.count; ++i) {
        ls_solid_part *part = &draft->parts.items[i];
        if (part->is_sheet) part->volume = 0.0f;
        if (float_abs(part->volume) > float_abs(largest)) largest = part->volume;
    }
    /* The largest part is no cavity. One that is wound against it is, if it lies wholly within the others. */
    const float sign = largest < 0.0f ? -1.0f : 1.0f;
    for (uint32_t face = 0; face < face_count(draft); ++face) {
        ls_solid_part *part = part_of(draft, face);
        if (part->volume * sign < 0.0f && !part->is_turned)
            part->is_turned = !is_enclosed(draft, mesh, draft->vertices.items[face_at(draft, face)[0]], sign);
    }
    const uint32_t before = draft->repairs.turned_triangles;
    for (uint32_t face = 0; face < face_count(draft); ++face) {
        const ls_solid_part *part = part_of(draft, face);
        if (part->volume == 0.0f || part->is_turned == (sign < 0.0f)) continue;
        face_turn(draft, face);
        ++draft->repairs.turned_triangles;
    }
    return draft->repairs.turned_triangles > before;
}
