/* The first stage of cooking: one vertex for each place, and one face for each three of them. */
#include "core/geometry/solid/draft.h"

/* Vertices count as one if they round to the same point of a grid with up to this many steps along the mesh. */
#define WELDING_STEPS 131072.0f
#define SCRAMBLE UINT64_C(0x9e3779b97f4a7c15)

static uint64_t welding_key(float offset, float step)
{
    return (uint64_t)(uint32_t)float_clamp(offset / step + 0.5f, 0.0f, 4.0f * WELDING_STEPS);
}

/* Leaves in `links` the vertex that stands for each. */
static bool weld_vertices(ls_solid_draft *draft, const ls_mesh_def *def)
{
    ls_box bounds = box_empty();
    for (uint32_t i = 0; i < 3 * def->triangle_count; ++i)
        bounds = box_joined(bounds, box_between(def->vertices[def->indices[i]], def->vertices[def->indices[i]]));
    draft->size = vec3_highest(vec3_sub(bounds.upper, bounds.lower));
    if (!sorting_start(draft, def->vertex_count) || !sets_start(draft->allocator, &draft->links, def->vertex_count))
        return false;
    /* With a power of two, round numbers lie far from where rounding changes. */
    float step = 1.0f;
    while (step * WELDING_STEPS > 2.0f * float_max(draft->size, LS_MIN_SHAPE_SIZE)) step *= 0.5f;
    for (uint32_t i = 0; i < def->vertex_count; ++i) {
        const ls_vec3 at = vec3_sub(def->vertices[i], bounds.lower);
        if (vec3_lowest(at) < 0.0f || vec3_highest(at) > draft->size) continue; /* no face uses it */
        draft->sorted.items[draft->sorted.count++] =
            (ls_sort_item){{welding_key(at.x, step), welding_key(at.y, step), welding_key(at.z, step)}, i};
    }
    sorting_finish(draft);
    const ls_sort_item *items = draft->sorted.items;
    for (uint32_t first = 0, end; first < draft->sorted.count; first = end) {
        end = sorted_run_end(draft, first);
        for (uint32_t i = first; i < end; ++i) draft->links.items[items[i].value] = (uint32_t)items[first].value;
    }
    return true;
}

static void drop_face(ls_solid_draft *draft, uint32_t face)
{
    memset(face_at(draft, face), 0, 3 * sizeof(uint32_t));
    ++draft->repairs.dropped_triangles;
}

static bool rises_twice(const uint32_t at[3])
{
    return (at[0] < at[1]) + (at[1] < at[2]) + (at[2] < at[0]) == 2;
}

/* Whether the run of faces on the same vertices has both windings. */
static bool is_two_sided(const ls_solid_draft *draft, uint32_t first, uint32_t end)
{
    uint32_t rising = 0;
    for (uint32_t i = first; i < end; ++i)
        rising += rises_twice(face_at(draft, (uint32_t)draft->sorted.items[i].value));
    return rising > 0 && rising < end - first;
}

typedef struct vertex_notes {
    uint64_t unpaired; /* not 0 on the outline of two-sided faces, where a neighbour is in only one of them */
    bool is_ordinary;  /* a face with one side uses it */
    bool is_held,
        is_loose; /* for the first vertex of a stretch of two-sided faces: some of its outline is, or is not */
} vertex_notes;

static void note_two_sided(ls_solid_draft *draft, vertex_notes *notes)
{
    for (uint32_t first = 0, end; first < draft->sorted.count; first = end) {
        end = sorted_run_end(draft, first);
        const uint64_t *at = draft->sorted.items[first].key;
        const bool two_sided = is_two_sided(draft, first, end);
        for (uint32_t k = 0; k < 3; ++k) {
            notes[at[k]].is_ordinary |= !two_sided;
            if (!two_sided) continue;
            sets_join(&draft->links, (uint32_t)at[0], (uint32_t)at[k]);
            notes[at[k]].unpaired ^=
                (at[next_corner(k)] + 1) * SCRAMBLE ^ (at[next_corner(next_corner(k))] + 1) * SCRAMBLE;
        }
    }
    for (uint32_t i = 0; i < draft->vertices.count; ++i) {
        vertex_notes *stretch = &notes[set_of(&draft->links, i)];
        stretch->is_held |= notes[i].unpaired && notes[i].is_ordinary;
        stretch->is_loose |= notes[i].unpaired && !notes[i].is_ordinary;
    }
}

/* Faces that lie back to back, with ordinary ones all round them, are a wall between two parts, and go. Elsewhere they
 * are a sheet that is drawn from both sides, and the first stays. */
static bool drop_repeats(ls_solid_draft *draft)
{
    const uint32_t count = draft->vertices.count;
    if (!sets_start(draft->allocator, &draft->links, count)) return false;
    vertex_notes *notes = ls_allocate_zeroed(draft->allocator, count, sizeof *notes);
    if (!notes) return false;
    note_two_sided(draft, notes);
    const ls_sort_item *items = draft->sorted.items;
    for (uint32_t first = 0, end; first < draft->sorted.count; first = end) {
        end = sorted_run_end(draft, first);
        const vertex_notes *stretch = &notes[set_of(&draft->links, (uint32_t)items[first].key[0])];
        const bool is_wall = stretch->is_held && !stretch->is_loose && is_two_sided(draft, first, end);
        for (uint32_t i = first + !is_wall; i < end; ++i) drop_face(draft, (uint32_t)items[i].value);
    }
    ls_release(draft->allocator, notes, count, sizeof *notes);
    return true;
}

bool ls_solid_weld(ls_solid_draft *draft, const ls_mesh_def *def)
{
    const uint32_t count = def->triangle_count;
    if (!LS_RESIZE(draft->allocator, draft->vertices, def->vertex_count) ||
        !LS_RESIZE(draft->allocator, draft->indices, 3 * (uint64_t)count) ||
        !LS_RESIZE(draft->allocator, draft->materials, count) || !weld_vertices(draft, def) ||
        !sorting_start(draft, count))
        return false;
    for (uint32_t i = 0; i < def->vertex_count; ++i) draft->vertices.items[i] = vec3_stored(def->vertices[i]);
    for (uint32_t face = 0; face < count; ++face) {
        uint32_t *at = face_at(draft, face);
        for (size_t k = 0; k < 3; ++k) at[k] = draft->links.items[def->indices[3 * (size_t)face + k]];
        draft->materials.items[face] = def->materials ? def->materials[face] : 0;
        const uint32_t low = u32_min(u32_min(at[0], at[1]), at[2]), high = u32_max(u32_max(at[0], at[1]), at[2]);
        const uint32_t middle = at[0] + at[1] + at[2] - low - high;
        if (middle == low || middle == high)
            drop_face(draft, face);
        else
            draft->sorted.items[draft->sorted.count++] = (ls_sort_item){{low, middle, high}, face};
    }
    sorting_finish(draft);
    return drop_repeats(draft);
}
