/* A query and its answer, as the payload of a QUERY record. */
#pragma once
#include "replay/text.h"

#include <lockstep/query.h>

/* The parts of the payload, as this machine holds them. */
typedef struct ls_query_head {
    uint32_t kind, mode, flags, shape_count;
    ls_position position;
    ls_quat rotation;
    ls_vec3 travel;
    float max_distance;
    uint32_t categories, layers, body_types, ignored_count;
    uint32_t count, hit_count; /* of the answer, and of those of its hits that are recorded */
} ls_query_head;

typedef struct ls_query_part {
    ls_asset_name asset;
    uint32_t type;
    float radius, half_height;
    ls_vec3 half_extents, scale, position;
    ls_quat rotation;
} ls_query_part;

/* A deformable is body 0, with its key as the number. */
typedef struct ls_stored_hit {
    uint64_t body, number;
    ls_position point;
    ls_vec3 normal;
    float distance, fraction, depth;
    uint32_t triangle, material, part, started_inside;
} ls_stored_hit;

ls_stored_hit ls_stored_hit_of(const ls_hit *hit);

extern const ls_layout ls_query_head_layout, ls_query_part_layout, ls_hit_layout;

/* The query is valid. Replaces what `payload` holds, and gives each shape's asset, or NULL. */
void ls_query_write(ls_writer *payload, const ls_query *query, const ls_answer *answer,
                    ls_asset *assets[LS_MAX_QUERY_SHAPES]);

typedef struct ls_recorded_query {
    ls_query_head head;
    const unsigned char *head_bytes, *parts, *ignored, *hits; /* little-endian, within the payload */
} ls_recorded_query;

/* False if the payload is malformed. The values are not checked. */
bool ls_query_parse(ls_span payload, ls_recorded_query *recorded);

/* The caller's query, but for its arrays. */
ls_query ls_query_of_head(const ls_query_head *head);
/* Likewise, but for its asset. */
ls_shape_def ls_shape_of_part(const ls_query_part *part);
