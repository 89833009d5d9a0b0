#include "gltf/model.h"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <tiny_gltf.h>

struct gltf_model : tinygltf::Model {
};

namespace
{

void report(ls_error *error, ls_result code, const char *cause)
{
    error->code = code;
    const int first_line = static_cast<int>(std::strcspn(cause, "\n"));
    static_cast<void>(std::snprintf(error->message, sizeof error->message, "%.*s", first_line, cause));
}

/* tinygltf takes a + in a path for a space, and also looks in the working folder. So it is handed the buffer that it
 * has come to, whatever name it asks for, and is told that there are no images. */
struct buffer_source {
    const gltf_model *model;
    const gltf_bytes *external;
    uint32_t count;
};

bool has_buffer(const std::string & /*path*/, void *context)
{
    const auto *source = static_cast<const buffer_source *>(context);
    return source->model->buffers.size() < source->count;
}

bool hand_over_buffer(std::vector<unsigned char> *out, std::string * /*error*/, const std::string & /*path*/,
                      void *context)
{
    const auto *source = static_cast<const buffer_source *>(context);
    const gltf_bytes bytes = source->external[source->model->buffers.size()];
    out->assign(bytes.data, bytes.data + bytes.size);
    return true;
}

/* It reads these first, and a fault in what follows, such as an image or a camera, is of no concern to physics. */
bool has_geometry(const gltf_model &model, gltf_counts expected)
{
    return !model.asset.version.empty() && model.buffers.size() == expected.buffers &&
           model.bufferViews.size() == expected.views && model.accessors.size() == expected.accessors &&
           model.meshes.size() == expected.meshes;
}

} // namespace

gltf_model *ls_gltf_model_open(gltf_bytes file, bool binary, gltf_counts expected, const gltf_bytes *external,
                               ls_error *error)
{
    try {
        auto model = std::make_unique<gltf_model>();
        buffer_source source = {model.get(), external, expected.buffers};
        tinygltf::FsCallbacks files = {};
        files.FileExists = has_buffer;
        files.ExpandFilePath = [](const std::string &path, void *) { return path; };
        files.ReadWholeFile = hand_over_buffer;
        files.user_data = &source;
        tinygltf::TinyGLTF loader;
        loader.SetFsCallbacks(files);
        loader.SetImageLoader([](auto...) { return true; }, nullptr);

        std::string fault, warning;
        const auto size = static_cast<unsigned>(file.size);
        if (binary)
            loader.LoadBinaryFromMemory(model.get(), &fault, &warning, file.data, size);
        else
            loader.LoadASCIIFromString(model.get(), &fault, &warning, reinterpret_cast<const char *>(file.data), size,
                                       "");
        if (has_geometry(*model, expected)) return model.release();
        report(error, LS_ERROR_DAMAGED, fault.c_str());
    } catch (const std::bad_alloc &) {
        report(error, LS_ERROR_MEMORY, "out of memory");
    } catch (const std::exception &thrown) {
        report(error, LS_ERROR_DAMAGED, thrown.what());
    }
    return nullptr;
}

void ls_gltf_model_close(gltf_model *model)
{
    delete model;
}

gltf_bytes ls_gltf_model_buffer(const gltf_model *model, uint32_t index)
{
    const std::vector<unsigned char> &bytes = model->buffers[index].data;
    return {bytes.data(), bytes.size()};
}

gltf_view ls_gltf_model_view(const gltf_model *model, uint32_t index)
{
    const tinygltf::BufferView &view = model->bufferViews[index];
    return {view.buffer, view.byteOffset, view.byteLength, view.byteStride};
}

gltf_accessor ls_gltf_model_accessor(const gltf_model *model, uint32_t index)
{
    const tinygltf::Accessor &given = model->accessors[index];
    gltf_accessor accessor = {};
    accessor.dense = {given.bufferView, given.componentType, given.byteOffset};
    accessor.count = given.count;
    accessor.components = tinygltf::GetNumComponentsInType(given.type);
    accessor.normalized = given.normalized;
    if (!given.sparse.isSparse) return accessor;
    const auto &sparse = given.sparse;
    accessor.sparse_count = sparse.count;
    accessor.sparse_indices = {sparse.indices.bufferView, sparse.indices.componentType,
                               static_cast<uint64_t>(sparse.indices.byteOffset)};
    accessor.sparse_values = {sparse.values.bufferView, given.componentType,
                              static_cast<uint64_t>(sparse.values.byteOffset)};
    return accessor;
}

bool ls_gltf_model_primitive(const gltf_model *model, uint32_t mesh, uint32_t index, gltf_primitive *primitive)
{
    const std::vector<tinygltf::Primitive> &primitives = model->meshes[mesh].primitives;
    if (index >= primitives.size()) return false;
    const tinygltf::Primitive &given = primitives[index];
    *primitive = {given.mode, given.indices, given.material, static_cast<uint32_t>(given.targets.size())};
    return true;
}

int32_t ls_gltf_model_attribute(const gltf_model *model, uint32_t mesh, uint32_t primitive, int32_t target,
                                const char *name)
{
    const tinygltf::Primitive &given = model->meshes[mesh].primitives[primitive];
    for (const auto &attribute : target < 0 ? given.attributes : given.targets[target])
        if (attribute.first == name) return attribute.second;
    return -1;
}

bool ls_gltf_file_size(const char *path, uint64_t *size, ls_error *error)
{
    try {
        std::error_code fault;
        *size = std::filesystem::file_size(std::filesystem::u8path(path), fault);
        if (fault) report(error, LS_ERROR_IO, fault.message().c_str());
        return !fault;
    } catch (const std::exception &thrown) {
        report(error, LS_ERROR_IO, thrown.what());
        return false;
    }
}

bool ls_gltf_file_read(const char *path, void *bytes, size_t size, ls_error *error)
{
    try {
        errno = EIO;
        std::ifstream file(std::filesystem::u8path(path), std::ios::binary);
        if (file.read(static_cast<char *>(bytes), static_cast<std::streamsize>(size))) return true;
        report(error, LS_ERROR_IO, std::generic_category().message(errno).c_str());
    } catch (const std::exception &thrown) {
        report(error, LS_ERROR_IO, thrown.what());
    }
    return false;
}
