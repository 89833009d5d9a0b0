/* The broad phase and the filters, which immediate mode leaves to its caller. It tries every pair, by a cube about each
 * body's origin. */
#include "arrays.h"

#include <stdlib.h>

/* Entries for a pair with triangles. */
enum { PATCHES = 8 };

/* Metres. Contacts begin at less. */
#define MARGIN 0.05f

static float size_of(float value)
{
    return value < 0 ? -value : value;
}

static float farther(float lower, float upper, float scale)
{
    return size_of(scale * (-lower > upper ? lower : upper));
}

/* A sum of the parts' sizes is never less than the length, and needs no root. */
ls_fixed puppet_reach(const ls_shape_def *shape, float length_scale)
{
    if (shape->type == LS_SHAPE_PLANE) return LS_FIXED_MAX;
    ls_asset_info asset = {.size = sizeof asset};
    float reach = shape->radius + (shape->type == LS_SHAPE_SPHERE ? 0 : shape->half_height);
    if (shape->type == LS_SHAPE_BOX) reach = shape->half_extents.x + shape->half_extents.y + shape->half_extents.z;
    if (shape->asset && ls_asset_get_info(shape->asset, &asset) == LS_OK)
        reach = farther(asset.lower.x, asset.upper.x, shape->scale.x) +
                farther(asset.lower.y, asset.upper.y, shape->scale.y) +
                farther(asset.lower.z, asset.upper.z, shape->scale.z);
    const float offset = size_of(shape->position.x) + size_of(shape->position.y) + size_of(shape->position.z);
    return ls_fixed_from_float(reach + offset + MARGIN * length_scale);
}

static bool are_near(const puppeteer *self, uint32_t a, uint32_t b)
{
    const ls_fixed reach = ls_fixed_add(self->reaches[a], self->reaches[b]);
    const ls_position *first = &self->bodies[self->shapes[a].body].position,
                      *second = &self->bodies[self->shapes[b].body].position;
    return llabs(first->x - second->x) <= reach && llabs(first->y - second->y) <= reach &&
           llabs(first->z - second->z) <= reach;
}

/* By the rules of docs/filtering.md. */
static bool may_touch(const puppeteer *self, uint32_t a, uint32_t b)
{
    const uint32_t first = self->shapes[a].body, second = self->shapes[b].body;
    const ls_shape_def *one = &self->defs[a], *other = &self->defs[b];
    if (first == second || *apart_entry(self, first, second)) return false;
    if (!(self->bodies[first].mass.mass > 0 || self->bodies[second].mass.mass > 0)) return false;
    if (one->group && one->group == other->group) return one->group > 0;
    return (one->mask & other->category) && (other->mask & one->category) &&
           (self->layers[one->layer] >> other->layer & 1);
}

static ls_result append(contact_list *list, const ls_immediate_contact *contact, ls_error *error)
{
    if (list->count == PUPPETS_MOST_CONTACTS)
        return PUPPETS_FAIL(error, LS_ERROR_LIMIT, "more than %d pairs of shapes are near each other",
                            PUPPETS_MOST_CONTACTS);
    if (list->count == list->capacity) {
        const uint32_t capacity = list->capacity ? 2 * list->capacity : 64;
        ls_immediate_contact *items = realloc(list->items, capacity * sizeof *items);
        if (!items) return PUPPETS_FAIL(error, LS_ERROR_MEMORY, "out of memory for immediate mode's contacts");
        *list = (contact_list){items, list->count, capacity};
    }
    list->items[list->count++] = *contact;
    return LS_OK;
}

static uint64_t place_of(const ls_immediate_contact *contact)
{
    return (uint64_t)contact->shape_b << 32 | contact->shape_a;
}

/* `*passed` counts the earlier entries that come before this pair. */
static ls_result list_pair(puppeteer *self, uint32_t a, uint32_t b, uint32_t *passed, ls_error *error)
{
    const ls_immediate_contact fresh = {.shape_a = a, .shape_b = b}, *earlier = self->earlier.items;
    while (*passed < self->earlier.count && place_of(&earlier[*passed]) < place_of(&fresh)) ++*passed;
    const bool known = *passed < self->earlier.count && place_of(&earlier[*passed]) == place_of(&fresh);
    const bool has_triangles = self->defs[a].type >= LS_SHAPE_MESH || self->defs[b].type >= LS_SHAPE_MESH;
    ls_result result = LS_OK;
    for (uint32_t i = 0; i < (has_triangles ? PATCHES : 1) && result == LS_OK; ++i)
        result = append(&self->contacts, known ? &earlier[*passed + i] : &fresh, error);
    return result;
}

ls_result puppeteer_find_pairs(puppeteer *self, ls_error *error)
{
    const contact_list spare = self->earlier;
    self->earlier = self->contacts;
    self->contacts = (contact_list){spare.items, 0, spare.capacity};
    ls_result result = LS_OK;
    for (uint32_t b = 0, passed = 0; b < self->shape_count; ++b)
        for (uint32_t a = 0; a < b && result == LS_OK; ++a)
            if (may_touch(self, a, b) && are_near(self, a, b)) result = list_pair(self, a, b, &passed, error);
    return result;
}
