#include "replay/recorded_query.h"

#include "core/world/definitions.h"
#include "core/world/query_check.h"

#define HEAD(member, type) LS_FIELD(ls_query_head, member, type)
#define PART(member, type) LS_FIELD(ls_query_part, member, type)
#define HIT(member, type) LS_FIELD(ls_stored_hit, member, type)

static const ls_field head_fields[] = {
    HEAD(kind, U32),       HEAD(mode, U32),       HEAD(flags, U32),      HEAD(shape_count, U32),
    HEAD(position, FIXED), HEAD(rotation, FLOAT), HEAD(travel, FLOAT),   HEAD(max_distance, FLOAT),
    HEAD(categories, U32), HEAD(layers, U32),     HEAD(body_types, U32), HEAD(ignored_count, U32),
    HEAD(count, U32),      HEAD(hit_count, U32),
};
static const ls_field part_fields[] = {
    PART(asset, ASSET),        PART(type, U32),    PART(radius, FLOAT),   PART(half_height, FLOAT),
    PART(half_extents, FLOAT), PART(scale, FLOAT), PART(position, FLOAT), PART(rotation, FLOAT),
};
static const ls_field hit_fields[] = {
    HIT(body, U64),       HIT(number, U64),     HIT(point, FIXED),        HIT(normal, FLOAT),
    HIT(distance, FLOAT), HIT(fraction, FLOAT), HIT(depth, FLOAT),        HIT(triangle, U32),
    HIT(material, U32),   HIT(part, U32),       HIT(started_inside, U32),
};

enum { HEAD_SIZE = 96, PART_SIZE = 80, HIT_SIZE = 80, KEY_SIZE = 8 };
_Static_assert(sizeof(ls_query_head) == HEAD_SIZE && sizeof(ls_query_part) == PART_SIZE &&
                   sizeof(ls_stored_hit) == HIT_SIZE,
               "these sizes are part of the replay format");

const ls_layout ls_query_head_layout = LS_LAYOUT("query", ls_query_head, head_fields, 0);
const ls_layout ls_query_part_layout = LS_LAYOUT("shape", ls_query_part, part_fields, 0);
const ls_layout ls_hit_layout = LS_LAYOUT("hit", ls_stored_hit, hit_fields, 0);

ls_stored_hit ls_stored_hit_of(const ls_hit *hit)
{
    return (ls_stored_hit){.body = hit->shape.body.key,
                           .number = hit->deformable.key ? hit->deformable.key : hit->shape.number,
                           .point = hit->point,
                           .normal = hit->normal,
                           .distance = hit->distance,
                           .fraction = hit->fraction,
                           .depth = hit->depth,
                           .triangle = hit->triangle,
                           .material = hit->material,
                           .part = hit->part,
                           .started_inside = hit->started_inside};
}

static void write_record(ls_writer *payload, const ls_layout *layout, const void *record)
{
    uint64_t portable[LS_MAX_RECORD_SIZE / 8];
    ls_record_swap(layout, record, portable);
    ls_write_bytes(payload, portable, layout->size);
}

/* What the shape's type does not use may hold anything, and is written as zero. */
static ls_asset *write_part(ls_writer *payload, const ls_shape_def *shape)
{
    const ls_shape_record used = ls_shape_record_of(0, shape);
    const ls_query_part part = {used.asset,
                                used.type,
                                used.radius,
                                type_has_half_height(used.type) ? shape->half_height : 0.0f,
                                used.type == LS_SHAPE_BOX ? used.half_extents : vec3_all(0.0f),
                                used.scale,
                                used.position,
                                used.rotation};
    write_record(payload, &ls_query_part_layout, &part);
    return type_has_asset(used.type) ? shape->asset : NULL;
}

void ls_query_write(ls_writer *payload, const ls_query *query, const ls_answer *answer,
                    ls_asset *assets[LS_MAX_QUERY_SHAPES])
{
    const ls_query_filter *filter = &query->filter;
    const uint32_t written = query->mode == LS_QUERY_ANY ? 0 : u32_min(answer->count, answer->capacity);
    const ls_query_head head = {query->kind,        query->mode,
                                query->flags,       query->shape_count,
                                query->position,    query->rotation,
                                query->travel,      query->max_distance,
                                filter->categories, filter->layers,
                                filter->body_types, filter->ignored_count,
                                answer->count,      u32_min(written, LS_MAX_RECORDED_HITS)};
    ls_writer_empty(payload);
    write_record(payload, &ls_query_head_layout, &head);
    for (uint32_t i = 0; i < head.shape_count; ++i) {
        ls_shape_def shape;
        ls_query_shape(query, i, &shape, NULL);
        assets[i] = write_part(payload, &shape);
    }
    for (uint32_t i = 0; i < head.ignored_count; ++i) ls_write_uint(payload, filter->ignored[i].key, KEY_SIZE);
    for (uint32_t i = 0; i < head.hit_count; ++i) {
        const ls_stored_hit hit = ls_stored_hit_of(&answer->hits[i]);
        write_record(payload, &ls_hit_layout, &hit);
    }
}

bool ls_query_parse(ls_span payload, ls_recorded_query *recorded)
{
    ls_reader reader = ls_reader_of(payload.bytes, payload.size);
    ls_query_head *head = &recorded->head;
    recorded->head_bytes = ls_read_bytes(&reader, HEAD_SIZE);
    if (reader.failed) return false;
    ls_record_swap(&ls_query_head_layout, recorded->head_bytes, head);
    recorded->parts = ls_read_bytes(&reader, (uint64_t)head->shape_count * PART_SIZE);
    recorded->ignored = ls_read_bytes(&reader, (uint64_t)head->ignored_count * KEY_SIZE);
    recorded->hits = ls_read_bytes(&reader, (uint64_t)head->hit_count * HIT_SIZE);
    return !reader.failed && !reader.left && head->shape_count <= LS_MAX_QUERY_SHAPES &&
           head->ignored_count <= LS_MAX_IGNORED_BODIES &&
           head->hit_count <= (head->mode == LS_QUERY_ANY ? 0 : u32_min(head->count, LS_MAX_RECORDED_HITS));
}

ls_query ls_query_of_head(const ls_query_head *head)
{
    ls_query query = ls_query_default(head->kind, head->position);
    query.mode = head->mode;
    query.flags = head->flags;
    query.rotation = head->rotation;
    query.travel = head->travel;
    query.max_distance = head->max_distance;
    query.shape_count = head->shape_count;
    query.filter = (ls_query_filter){NULL, head->ignored_count, head->categories, head->layers, head->body_types};
    return query;
}

ls_shape_def ls_shape_of_part(const ls_query_part *part)
{
    ls_shape_def shape = ls_shape_default(part->type);
    shape.radius = part->radius;
    shape.half_height = part->half_height;
    shape.half_extents = part->half_extents;
    shape.scale = part->scale;
    shape.position = part->position;
    shape.rotation = part->rotation;
    return shape;
}
