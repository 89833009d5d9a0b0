#include "core/collision/query_hits.h"

static bool comes_before(const ls_hit *a, const ls_hit *b)
{
    if (a->distance != b->distance) return a->distance < b->distance;
    if (a->shape.body.key != b->shape.body.key) return a->shape.body.key < b->shape.body.key;
    if (a->shape.number != b->shape.number) return a->shape.number < b->shape.number;
    if (a->deformable.key != b->deformable.key) return a->deformable.key < b->deformable.key;
    if (a->triangle != b->triangle) return a->triangle < b->triangle;
    if (a->part != b->part) return a->part < b->part;
    if (a->point.x != b->point.x) return a->point.x < b->point.x;
    return a->point.y != b->point.y ? a->point.y < b->point.y : a->point.z < b->point.z;
}

/* Puts the hit in place of the heap's top. */
static void sift_down(ls_hit *heap, uint32_t count, const ls_hit *hit)
{
    uint32_t at = 0;
    while (at < count / 2) {
        uint32_t child = 2 * at + 1;
        if (child + 1 < count && comes_before(&heap[child], &heap[child + 1])) ++child;
        if (!comes_before(hit, &heap[child])) break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = *hit;
}

static void keep(ls_hit_list *list, const ls_hit *hit)
{
    ls_hit *heap = list->hits;
    uint32_t at = list->count;
    list->count += list->count < UINT32_MAX;
    if (at < list->capacity) {
        for (; at && comes_before(&heap[(at - 1) / 2], hit); at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
        heap[at] = *hit;
    } else if (list->capacity && comes_before(hit, heap)) {
        sift_down(heap, list->capacity, hit);
    }
}

/* The sign of a zero may differ between machines, so none is passed on. */
static ls_hit hit_of(const ls_hit_list *list, const ls_finding *finding, float distance)
{
    const ls_question *question = list->question;
    const bool travels = question->query.kind <= LS_QUERY_SWEEP && question->length > 0.0f;
    return (ls_hit){.shape = list->shape,
                    .point = position_plus(question->query.position, finding->point),
                    .normal = vec3_stored(finding->normal),
                    .distance = distance + 0.0f,
                    .fraction = travels ? float_stored(distance / question->length) : 0.0f,
                    .depth = float_stored(finding->depth),
                    .triangle = finding->triangle,
                    .material = finding->material,
                    .part = list->part,
                    .started_inside = finding->started_inside,
                    .deformable = list->deformable};
}

static void take(ls_finder *finder, const ls_finding *finding)
{
    ls_hit_list *list = (ls_hit_list *)finder;
    if (list->question->query.mode == LS_QUERY_ANY) {
        list->count = 1;
        finder->limit = LS_FIND_NO_MORE;
        return;
    }
    const ls_hit hit =
        hit_of(list, finding, list->least > 0.0f ? float_max(finding->distance, list->least) : finding->distance);
    if (finder->wants_all) {
        keep(list, &hit);
    } else if (!list->has_best || comes_before(&hit, &list->best)) {
        list->best = hit;
        list->has_best = true;
        finder->limit = hit.distance;
    }
}

void ls_hit_list_start(ls_hit_list *list, const ls_question *question, ls_hit *hits, uint32_t capacity)
{
    const ls_query *query = &question->query;
    const bool wants_all =
        query->mode == LS_QUERY_ALL && (query->flags & LS_QUERY_EACH_TRIANGLE || query->kind == LS_QUERY_CONTACTS);
    list->finder = (ls_finder){take, question->length, wants_all};
    list->question = question;
    list->hits = hits;
    list->capacity = capacity;
    list->count = 0;
    list->has_best = false;
}

void ls_hit_list_try(ls_hit_list *list, ls_shape shape, const ls_geometry *geometry, const ls_pose *pose, float least)
{
    const ls_question *question = list->question;
    if (least > 0.0f && least > list->finder.limit) return;
    list->shape = shape;
    list->deformable.key = 0;
    list->least = least;
    for (list->part = 0; list->part < question->probe_count && list->finder.limit > LS_FIND_NO_MORE; ++list->part)
        ls_probe_geometry(&question->probes[list->part], geometry, pose, &list->finder);
    ls_hit_list_end_shape(list);
}

void ls_hit_list_try_triangle(ls_hit_list *list, ls_deformable deformable, const ls_triangle *triangle,
                              bool is_two_sided)
{
    const ls_question *question = list->question;
    list->shape = (ls_shape){{0}, 0};
    list->deformable = deformable;
    list->least = 0.0f;
    for (list->part = 0; list->part < question->probe_count && list->finder.limit > LS_FIND_NO_MORE; ++list->part)
        ls_probe_triangle(&question->probes[list->part], triangle, is_two_sided, &list->finder);
}

void ls_hit_list_end_shape(ls_hit_list *list)
{
    const ls_question *question = list->question;
    if (question->query.mode != LS_QUERY_ALL || !list->has_best) return;
    keep(list, &list->best);
    list->has_best = false;
    list->finder.limit = question->length;
}

uint32_t ls_hit_list_finish(ls_hit_list *list)
{
    if (list->has_best) keep(list, &list->best);
    if (list->question->query.mode != LS_QUERY_ALL) return list->count;
    for (uint32_t left = u32_min(list->count, list->capacity); left-- > 1;) {
        const ls_hit moved = list->hits[left];
        list->hits[left] = list->hits[0];
        sift_down(list->hits, left, &moved);
    }
    return list->count;
}
