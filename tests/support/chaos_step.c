/* The split and background steps of chaos.h. */
#include "support/chaos_parts.h"
#include "support/expect.h"

#include "core/base/hash.h"

#include <stdlib.h>

enum { MOST_WRITES = 8, MOST_ERRORS = 16 };

/* The contacts of all but guests. The caller frees them. */
static ls_contact *list_contacts(ls_world *world, uint32_t *count)
{
    uint32_t all = 0;
    EXPECT(ls_world_contacts(world, NULL, 0, NULL, 0, &all) == LS_OK);
    ls_contact *contacts = malloc((all + 1) * sizeof *contacts);
    EXPECT(contacts && ls_world_contacts(world, NULL, 0, contacts, all, &all) == LS_OK);
    *count = 0;
    for (uint32_t i = 0; i < all; ++i)
        if (!chaos_is_guest(contacts[i].a.body.key) && !chaos_is_guest(contacts[i].b.body.key))
            contacts[(*count)++] = contacts[i];
    return contacts;
}

typedef struct editor {
    dice dice;
    ls_contact contact;
} editor;

/* Some are refused: the contact may have been disabled already, and a velocity may be no number. */
static ls_result edit(dice *d)
{
    const ls_contact *contact = &((const editor *)d)->contact;
    const bool swapped = below(d, 2);
    const ls_shape a = swapped ? contact->b : contact->a, b = swapped ? contact->a : contact->b;
    const float friction = up_to(d, 2), restitution = up_to(d, 1);
    switch (below(d, 5)) {
    case 0: return ls_contact_disable(d->world, a, b);
    case 1: return ls_contact_disable(d->world, (ls_shape){a.body, 0}, (ls_shape){{any_key(d)}, 0});
    case 2: return ls_contact_set_material(d->world, a, b, contact->part, friction, restitution);
    default: return ls_contact_set_surface_velocity(d->world, a, b, contact->part, vector(d, 2));
    }
}

static void step_with_edits(const dice *from)
{
    editor self = {.dice = *from};
    dice *d = &self.dice;
    uint32_t count = 0;
    EXPECT(ls_world_collide(d->world) == LS_OK);
    ls_contact *contacts = list_contacts(d->world, &count);
    transcript_add(d->source->transcript, "a count of contacts", count, "");
    for (uint32_t edits = count ? below(d, 6) : 0; edits > 0; --edits) {
        self.contact = contacts[below(d, count)];
        for (uint32_t i = 0; i < self.contact.point_count; ++i)
            self.contact.points[i] = ls_fixed_vec3_sub(self.contact.points[i], d->source->origin);
        transcript_add(d->source->transcript, "a contact", XXH3_64bits(&self.contact, sizeof self.contact), "");
        chaos_give(d, edit);
    }
    free(contacts);
    if (!below(d, 16)) note(d, chaos_any_command(d)); /* out of its phase */
    EXPECT(ls_world_solve(d->world) == LS_OK);
}

static void step_in_background(dice *d, uint32_t writes)
{
    ls_write_error errors[MOST_ERRORS];
    uint32_t refused = 0;
    EXPECT(ls_world_step_begin(d->world) == LS_OK);
    for (uint32_t i = 0; i < writes; ++i) note(d, chaos_any_command(d));
    EXPECT(ls_world_step_end(d->world, errors, MOST_ERRORS, &refused) == LS_OK);
    for (uint32_t i = 0; i < refused && i < MOST_ERRORS; ++i)
        transcript_add(d->source->transcript, "a refused write", errors[i].index, errors[i].error.message);
}

void chaos_step(const chaos *source, ls_world *world)
{
    dice d = dice_for(source, world, FOR_THE_STEP);
    const uint32_t kind = below(&d, 64);
    if (kind < 16)
        step_with_edits(&d);
    else if (kind == 16)
        step_in_background(&d, 1 + below(&d, MOST_WRITES));
    else if (source->manner == CHAOS_BACKGROUND)
        step_in_background(&d, 0);
    else if (source->manner == CHAOS_SPLIT)
        EXPECT(ls_world_collide(world) == LS_OK && ls_world_solve(world) == LS_OK);
    else
        EXPECT(ls_world_step(world) == LS_OK);
}
