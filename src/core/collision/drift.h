#pragma once

/* The velocity of the rider's surface over the base's, along a manifold's tangents. A special contact has one beside
 * its record, for one step. */
typedef struct ls_drift {
    float u, v;
} ls_drift;
