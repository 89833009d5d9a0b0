/* The split step of chaos.h. */
#include "support/dice.h"
#include "support/worlds.h"

enum { MOST_LISTED = 64 };

/* Some are refused: the contact may have been disabled already, and a velocity may be no number. */
static void edit(dice *d, const ls_contact *contact)
{
    const bool swapped = below(d, 2);
    const ls_shape a = swapped ? contact->b : contact->a, b = swapped ? contact->a : contact->b;
    const float friction = up_to(d, 2), restitution = up_to(d, 1);
    switch (below(d, 5)) {
    case 0: ls_contact_disable(d->world, a, b); break;
    case 1: ls_contact_disable(d->world, (ls_shape){a.body, 0}, (ls_shape){{any_key(d)}, 0}); break;
    case 2: ls_contact_set_material(d->world, a, b, contact->part, friction, restitution); break;
    default: ls_contact_set_surface_velocity(d->world, a, b, contact->part, vector(d, 2)); break;
    }
}

void chaos_step(const chaos *source, ls_world *world)
{
    dice d = {source, world, ls_random_from_seed(~(source->seed << 32 | ls_world_step_number(world)))};
    if (below(&d, 3)) {
        run_steps(world, 1);
        return;
    }
    ls_contact contacts[MOST_LISTED];
    uint32_t count = 0;
    must(ls_world_collide(world));
    must(ls_world_contacts(world, NULL, 0, contacts, MOST_LISTED, &count));
    for (uint32_t edits = count ? below(&d, 6) : 0; edits > 0; --edits)
        edit(&d, &contacts[below(&d, count < MOST_LISTED ? count : MOST_LISTED)]);
    must(ls_world_solve(world));
}
