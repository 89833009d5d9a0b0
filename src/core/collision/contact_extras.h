#pragma once

/* What a special contact has beside its record, for one step: a row for the solver to gather. */
typedef struct ls_contact_extras {
    float static_friction, rolling_resistance;
    float drift_u, drift_v; /* of the rider's surface over the base's, along the tangents */
    float unused[4];
} ls_contact_extras;
