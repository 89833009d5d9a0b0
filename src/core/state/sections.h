/* The sections of the state: one table of records for each. Owners come before what they own. */
#pragma once
#include "core/state/fields.h"

typedef enum ls_section {
    LS_SECTION_SETTINGS,
    LS_SECTION_BODIES,
    LS_SECTION_NAMES,
    LS_SECTION_SHAPES,
    LS_SECTION_JOINTS,
    LS_SECTION_CONTACTS,
    LS_SECTION_COUNT
} ls_section;

/* Each is named as its section is. The records are in records.h. */
const ls_layout *ls_section_layout(ls_section section);
