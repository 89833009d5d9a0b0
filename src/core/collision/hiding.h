/* What the seam filter does to a contact: see seams.h. */
#pragma once
#include "core/state/records.h"

/* The separation of a hidden contact's points. It keeps them, and so its colour and its place among a mesh's parts. */
#define LS_HIDDEN_SEPARATION LS_MAX_SHAPE_SIZE

LS_KERNEL bool contact_is_hidden(const ls_contact_record *contact)
{
    return contact->separation[0] == LS_HIDDEN_SEPARATION;
}

/* The caller also takes away its leader's slack. */
LS_KERNEL void hide_points(ls_contact_record *contact)
{
    memset((char *)contact + offsetof(ls_contact_record, normal_impulse), 0,
           sizeof *contact - offsetof(ls_contact_record, normal_impulse));
    contact->rolling_impulse[0] = contact->rolling_impulse[1] = 0.0f;
    for (uint32_t i = 0; i < contact->point_count; ++i) contact->separation[i] = LS_HIDDEN_SEPARATION;
}
