/* What the parts of the puppeteer share. */
#pragma once
#include "puppets.h"

#include <stdio.h>

typedef struct contact_list {
    ls_immediate_contact *items;
    uint32_t count, capacity;
} contact_list;

struct puppeteer {
    ls_immediate *immediate;
    ls_settings settings;
    uint32_t body_count, shape_count, joint_count;
    ls_body *keys; /* rising */
    ls_immediate_body *bodies;
    ls_shape_def *defs;
    ls_immediate_shape *shapes; /* by rising body */
    ls_immediate_joint *joints;
    uint8_t *apart;      /* for each two bodies, whether they are joined or ignored */
    uint32_t layers[32]; /* for each, a bit for those that it meets */
    ls_fixed *reaches;   /* from each shape's body, on any axis, to as far as it can touch */
    contact_list contacts, earlier;
};

#define PUPPETS_FAIL(error, result, ...) \
    (snprintf((error)->message, sizeof(error)->message, __VA_ARGS__), (error)->code = (result))

/* Of two bodies by index, the lower first. */
static inline uint8_t *apart_entry(const puppeteer *self, uint32_t a, uint32_t b)
{
    return &self->apart[(size_t)b * (b - 1) / 2 + a];
}

ls_fixed puppet_reach(const ls_shape_def *shape, float length_scale);
/* Lists the pairs that may touch now, in order of their shapes. Those that were listed before keep their entries. */
ls_result puppeteer_find_pairs(puppeteer *self, ls_error *error);
