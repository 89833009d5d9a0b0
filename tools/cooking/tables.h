/* What can be cooked, and with which options. The command line, its help and scene files all follow these tables. */
#pragma once

/* Each is `cook_<name>_kind`, in a kind_*.c. The first that takes a file's contents is its default. */
#define COOK_KINDS(X) \
    X(mesh)           \
    X(height_field)   \
    X(solid_mesh)     \
    X(soft_mesh)      \
    X(hull)           \
    X(fracture)       \
    X(cloth)          \
    X(box)            \
    X(sphere)         \
    X(capsule)

/* The field of a scene file, the flag, its value as the help shows it, the help, and the rest of a cook_option. */
#define COOK_OPTIONS(X)                                                                                                \
    X(scale, "scale", "S|X,Y,Z", "metres in one of the model's units; negative mirrors (default: 1)", .parts = 3,      \
      .least = -1e6, .most = 1e6, .fallback = 1, .inputs = COOK_MODELS)                                                \
    X(up, "up", "y|z", "the model's up axis, which becomes y (default: y)", .choices = {"y", "z"},                     \
      .inputs = COOK_MODELS)                                                                                           \
    X(object, "object", "NAME", "only this OBJ object or group, or glTF node", .is_text = true, .inputs = COOK_MODELS) \
    X(weld, "weld", "METRES", "merge vertices this close (default: 0.00001)", .most = 100, .fallback = 1e-5,           \
      .inputs = COOK_TRIANGLES)                                                                                        \
    X(max_vertices, "max-vertices", "N", "a hull's budget, from 4 to 255 (default: 255)", .whole = true, .least = 4,   \
      .most = LS_MAX_HULL_VERTICES, .fallback = LS_MAX_HULL_VERTICES)                                                  \
    X(resolution, "resolution", "N", "cells along a solid mesh's distance field (default: 32)", .whole = true,         \
      .least = LS_MIN_SOLID_MESH_RESOLUTION, .most = LS_MAX_SOLID_MESH_RESOLUTION, .fallback = 32)                     \
    X(largest_hole, "largest-hole", "SHARE", "of a solid mesh's area that may be closed over (default: 0.1)",          \
      .most = 0.5, .fallback = 0.1)                                                                                    \
    X(sheet_thickness, "sheet-thickness", "SHARE", "of its length, given to open sheets; 0 refuses (default: 0.02)",   \
      .most = 0.25, .fallback = 0.02)                                                                                  \
    X(cells, "cells", "N", "along a soft mesh's longest side, of five tetrahedra each (default: 8)", .whole = true,    \
      .least = 1, .most = LS_MAX_SOFT_MESH_RESOLUTION, .fallback = 8)                                                  \
    X(longest_edge, "longest-edge", "CELLS", "of a soft mesh's collision mesh (default: 1.5)", .least = 0.25,          \
      .most = 8, .fallback = 1.5)                                                                                      \
    X(chunks, "chunks", "N", "of a fracture, from 1 to 1024 (default: 32)", .whole = true, .least = 1,                 \
      .most = LS_MAX_CHUNKS, .fallback = 32)                                                                           \
    X(seed, "seed", "N", "chooses a fracture's pattern (default: 0)", .whole = true, .most = UINT32_MAX)               \
    X(cuts, "cuts", "square|any", "the angle of a fractured plate's cuts to its faces (default: square)",              \
      .choices = {"square", "any"})                                                                                    \
    X(cell_size, "cell-size", "S|X,Z", "metres between a height map's samples (default: 1)", .parts = 2,               \
      .least = 1e-4, .most = 1e4, .fallback = 1, .inputs = COOK_HEIGHTS)                                               \
    X(height, "height", "METRES", "from black to white, or for 1.0 in f32 samples (default: 1)", .least = -2e4,        \
      .most = 2e4, .fallback = 1, .inputs = COOK_HEIGHTS)                                                              \
    X(base, "base", "METRES", "the height of black (default: 0)", .least = -1e4, .most = 1e4, .inputs = COOK_HEIGHTS)  \
    X(columns, "columns", "N", "samples in a raw height map's row (default: it is square)", .whole = true, .least = 2, \
      .most = LS_MAX_HEIGHT_FIELD_SAMPLES, .inputs = COOK_HEIGHTS)                                                     \
    X(samples, "samples", "TYPE", "of a raw height map: u16, u16be, u8 or f32 (default: by extension)",                \
      .choices = {"u16", "u16be", "u8", "f32"}, .inputs = COOK_HEIGHTS)
