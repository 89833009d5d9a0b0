#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/hash.h"
#include "core/base/sized.h"
#include "core/geometry/asset_format.h"
#include "core/geometry/asset_image.h"

#include <stdatomic.h>

enum { FORMAT_VERSION = 1 };
static const char magic[4] = {'L', 'S', 'A', 'S'};

/* One allocation: this, the kind's arrays, then the portable bytes unless they were lent. */
struct ls_asset {
    uint32_t kind;
    union {
        ls_hull hull;
        ls_surface surface;
        ls_fracture fracture;
        ls_cloth cloth;
        ls_soft_mesh soft_mesh;
    };
    ls_asset_name name;
    const unsigned char *bytes;
    size_t size;
    ls_allocator allocator;
    size_t arrays_end, allocated;
    void (*give_back)(void *context);
    void *lender;
    atomic_size_t references;
};

void ls_asset_write_header(ls_writer *writer, uint32_t kind)
{
    ls_write_bytes(writer, magic, sizeof magic);
    ls_write_uint(writer, FORMAT_VERSION, 2);
    ls_write_uint(writer, kind, 2);
}

static ls_result read_header(ls_reader *reader, uint32_t *kind, ls_error *error)
{
    const unsigned char *start = ls_read_bytes(reader, sizeof magic);
    const unsigned version = (unsigned)ls_read_uint(reader, 2);
    *kind = (uint32_t)ls_read_uint(reader, 2);
    if (reader->failed || memcmp(start, magic, sizeof magic) != 0)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the bytes do not start with an asset's header");
    if (version != FORMAT_VERSION)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the asset has format version %u, and this release reads version %d",
                       version, FORMAT_VERSION);
    if (*kind < LS_ASSET_HULL || *kind > LS_ASSET_SOFT_MESH)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the asset is of kind %u, which this release does not know",
                       (unsigned)*kind);
    return LS_OK;
}

static ls_result measure_kind(uint32_t kind, ls_reader reader, const ls_allocator *allocator, size_t *arrays_size,
                              ls_error *error)
{
    if (kind == LS_ASSET_HULL) return ls_hull_measure(reader, arrays_size, error);
    if (kind == LS_ASSET_MESH) return ls_mesh_measure(reader, arrays_size, error);
    if (kind == LS_ASSET_SOLID_MESH) return ls_solid_mesh_measure(reader, arrays_size, error);
    if (kind == LS_ASSET_FRACTURE) return ls_fracture_measure(reader, arrays_size, error);
    if (kind == LS_ASSET_CLOTH) return ls_cloth_measure(reader, allocator, arrays_size, error);
    if (kind == LS_ASSET_SOFT_MESH) return ls_soft_mesh_measure(reader, arrays_size, error);
    return ls_height_field_measure(reader, arrays_size, error);
}

static ls_result read_kind(ls_asset *asset, ls_reader reader, unsigned char *arrays, ls_error *error)
{
    if (asset->kind == LS_ASSET_HULL) return ls_hull_read(reader, arrays, &asset->hull, error);
    if (asset->kind == LS_ASSET_MESH) return ls_mesh_read(reader, arrays, &asset->surface, error);
    if (asset->kind == LS_ASSET_SOLID_MESH) return ls_solid_mesh_read(reader, arrays, &asset->surface, error);
    if (asset->kind == LS_ASSET_FRACTURE)
        return ls_fracture_read(reader, arrays, &asset->allocator, &asset->fracture, error);
    if (asset->kind == LS_ASSET_CLOTH) return ls_cloth_read(reader, arrays, &asset->allocator, &asset->cloth, error);
    if (asset->kind == LS_ASSET_SOFT_MESH)
        return ls_soft_mesh_read(reader, arrays, &asset->allocator, &asset->soft_mesh, error);
    return ls_height_field_read(reader, arrays, &asset->surface, error);
}

static LS_NOINLINE ls_result load(const void *bytes, size_t size, bool copy, const ls_allocator *allocator,
                                  ls_asset **result, ls_error *error)
{
    ls_reader reader = ls_reader_of(bytes, size);
    uint32_t kind = 0;
    size_t arrays_size = 0;
    LS_TRY(read_header(&reader, &kind, error));
    LS_TRY(measure_kind(kind, reader, allocator, &arrays_size, error));

    const size_t arrays_at = (size_t)u32_divide_up(sizeof(ls_asset), LS_ALIGNMENT) * LS_ALIGNMENT;
    const size_t bytes_at = arrays_at + arrays_size, allocated = bytes_at + (copy ? size : 0);
    ls_asset *asset = ls_allocate(allocator, 1, allocated);
    if (!asset) return LS_OUT_OF_MEMORY(error);
    unsigned char *memory = (unsigned char *)asset;
    /* A mesh's reader writes all of its arrays, which may be large. */
    memset(memory, 0, kind == LS_ASSET_MESH ? arrays_at : bytes_at);
    const XXH128_hash_t hash = XXH3_128bits(bytes, size);
    asset->kind = kind;
    asset->name = (ls_asset_name){hash.low64, hash.high64};
    asset->bytes = copy ? memcpy(memory + bytes_at, bytes, size) : bytes;
    asset->size = size;
    asset->allocator = ls_allocator_or_default(allocator);
    asset->arrays_end = bytes_at;
    asset->allocated = allocated;
    atomic_init(&asset->references, 1);

    const ls_result read = read_kind(asset, reader, memory + arrays_at, error);
    if (read == LS_OK)
        *result = asset;
    else
        ls_asset_release(asset);
    return read;
}

static ls_result check_and_load(const void *bytes, size_t size, bool copy, const ls_allocator *allocator,
                                ls_asset **asset, ls_error *error)
{
    if (!asset) return LS_FAIL(error, LS_ERROR_INVALID, "the pointer that receives the asset is NULL");
    *asset = NULL;
    if (!bytes) return LS_FAIL(error, LS_ERROR_INVALID, "the asset's bytes are NULL");
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = load(bytes, size, copy, allocator, asset, error);
    ls_float_mode_leave(mode);
    return result;
}

ls_result ls_asset_load(const void *bytes, size_t size, const ls_allocator *allocator, ls_asset **asset,
                        ls_error *error)
{
    return check_and_load(bytes, size, true, allocator, asset, error);
}

ls_result ls_asset_load_in_place(const void *bytes, size_t size, void (*give_back)(void *context), void *context,
                                 const ls_allocator *allocator, ls_asset **asset, ls_error *error)
{
    LS_TRY(check_and_load(bytes, size, false, allocator, asset, error));
    (*asset)->give_back = give_back;
    (*asset)->lender = context;
    return LS_OK;
}

ls_result ls_asset_begin_cooking(const void *def, void *whole, size_t whole_size, const char *def_type,
                                 ls_asset **asset, ls_error *error)
{
    if (!asset) return LS_FAIL(error, LS_ERROR_INVALID, "the pointer that receives the asset is NULL");
    *asset = NULL;
    return ls_read_definition(def, whole, whole_size, def_type, error);
}

ls_result ls_asset_from_writer(ls_writer *writer, ls_asset **asset, ls_error *error)
{
    const ls_result result =
        writer->failed ? LS_OUT_OF_MEMORY(error)
                       : load(writer->bytes.items, writer->bytes.count, true, writer->allocator, asset, error);
    ls_writer_free(writer);
    return result;
}

const void *ls_asset_bytes(const ls_asset *asset, size_t *size)
{
    if (size) *size = asset ? asset->size : 0;
    return asset ? asset->bytes : NULL;
}

ls_asset_name ls_asset_get_name(const ls_asset *asset)
{
    return asset ? asset->name : (ls_asset_name){0, 0};
}

const ls_hull *ls_asset_hull(const ls_asset *asset)
{
    return asset && asset->kind == LS_ASSET_HULL ? &asset->hull : NULL;
}

const ls_surface *ls_asset_surface(const ls_asset *asset, uint32_t shape_type)
{
    const bool fits = asset && ((asset->kind == LS_ASSET_MESH && shape_type == LS_SHAPE_MESH) ||
                                (asset->kind == LS_ASSET_SOLID_MESH && shape_type == LS_SHAPE_SOLID_MESH) ||
                                (asset->kind == LS_ASSET_HEIGHT_FIELD && shape_type == LS_SHAPE_HEIGHT_FIELD));
    return fits ? &asset->surface : NULL;
}

const ls_fracture *ls_asset_fracture(const ls_asset *asset)
{
    return asset && asset->kind == LS_ASSET_FRACTURE ? &asset->fracture : NULL;
}

const ls_cloth *ls_asset_cloth(const ls_asset *asset)
{
    return asset && asset->kind == LS_ASSET_CLOTH ? &asset->cloth : NULL;
}

const ls_soft_mesh *ls_asset_soft_mesh(const ls_asset *asset)
{
    return asset && asset->kind == LS_ASSET_SOFT_MESH ? &asset->soft_mesh : NULL;
}

void ls_asset_retain(ls_asset *asset)
{
    if (asset) atomic_fetch_add_explicit(&asset->references, 1, memory_order_relaxed);
}

void ls_asset_release(ls_asset *asset)
{
    if (!asset || atomic_fetch_sub_explicit(&asset->references, 1, memory_order_acq_rel) != 1) return;
    if (asset->kind == LS_ASSET_FRACTURE) ls_fracture_release(&asset->fracture);
    if (asset->give_back) {
        const ls_float_mode mode = ls_float_mode_enter();
        asset->give_back(asset->lender);
        ls_float_mode_resume(mode);
    }
    const ls_allocator allocator = asset->allocator;
    ls_release(&allocator, asset, 1, asset->allocated);
}

size_t ls_asset_image_size(const ls_asset *asset)
{
    return asset->arrays_end;
}

const void *ls_asset_relocated(const ls_asset *asset, const void *inside, const void *home)
{
    return inside ? (const unsigned char *)home + ((const unsigned char *)inside - (const unsigned char *)asset) : NULL;
}

void ls_asset_image(const ls_asset *asset, const void *home, void *image)
{
    ls_asset *copy = memset(image, 0, sizeof *asset);
    memcpy(copy, asset, offsetof(ls_asset, name));
    memcpy(copy + 1, asset + 1, ls_asset_image_size(asset) - sizeof *asset);
#define MOVE(pointer) (copy->pointer = ls_asset_relocated(asset, asset->pointer, home))
    if (asset->kind == LS_ASSET_HULL) {
        MOVE(hull.vertices.x), MOVE(hull.vertices.y), MOVE(hull.vertices.z);
        MOVE(hull.normals.x), MOVE(hull.normals.y), MOVE(hull.normals.z);
        MOVE(hull.offsets), MOVE(hull.edges), MOVE(hull.face_starts), MOVE(hull.corners);
        MOVE(hull.fan_starts), MOVE(hull.fans);
    } else if (asset->kind < LS_ASSET_FRACTURE) {
        MOVE(surface.nodes), MOVE(surface.leaves), MOVE(surface.heights), MOVE(surface.materials);
        MOVE(surface.solid.samples);
    }
#undef MOVE
}
