/* All that is asked of C++: tinygltf's view of a file's buffers, accessors and meshes, and the reading of files. The
 * numbers are as the file gave them, and unchecked; -1 stands for one that it left out. */
#pragma once
#include <lockstep/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gltf_bytes {
    const unsigned char *data;
    size_t size;
} gltf_bytes;

typedef struct gltf_view {
    int32_t buffer;
    uint64_t offset, length, stride;
} gltf_view;

typedef struct gltf_elements {
    int32_t view, component_type;
    uint64_t offset;
} gltf_elements;

typedef struct gltf_accessor {
    gltf_elements dense, sparse_indices, sparse_values;
    uint64_t count;
    int32_t components, sparse_count;
    bool normalized;
} gltf_accessor;

typedef struct gltf_primitive {
    int32_t mode, indices, material;
    uint32_t target_count;
} gltf_primitive;

typedef struct gltf_counts {
    uint32_t buffers, views, accessors, meshes;
} gltf_counts;

typedef struct gltf_model gltf_model;

/* `expected` is how many of each the JSON lists, and `external` has the contents of each buffer that is in a file of
 * its own. NULL after a failure. */
gltf_model *ls_gltf_model_open(gltf_bytes file, bool binary, gltf_counts expected, const gltf_bytes *external,
                               ls_error *error);
void ls_gltf_model_close(gltf_model *model);

gltf_bytes ls_gltf_model_buffer(const gltf_model *model, uint32_t index);
gltf_view ls_gltf_model_view(const gltf_model *model, uint32_t index);
gltf_accessor ls_gltf_model_accessor(const gltf_model *model, uint32_t index);
/* False past the mesh's last. */
bool ls_gltf_model_primitive(const gltf_model *model, uint32_t mesh, uint32_t index, gltf_primitive *primitive);
/* The accessor of an attribute of the primitive or, with a `target` other than -1, of that morph target. */
int32_t ls_gltf_model_attribute(const gltf_model *model, uint32_t mesh, uint32_t primitive, int32_t target,
                                const char *name);

/* Both are for ordinary files alone, and leave the system's reason in `error`. */
bool ls_gltf_file_size(const char *path, uint64_t *size, ls_error *error);
bool ls_gltf_file_read(const char *path, void *bytes, size_t size, ls_error *error);

#ifdef __cplusplus
}
#endif
