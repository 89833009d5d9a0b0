// Times cooking and loading a mesh of a million triangles, beside Jolt's cooking with each of its two build qualities.
// Times are of the processor, the system's share included, on one thread: the median of rounds that take turns.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/RegisterTypes.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <lockstep/lockstep.h>
#include <numeric>
#include <random>
#include <vector>

constexpr uint32_t SIDE = 708; // cells: 1,002,528 triangles
constexpr int ROUNDS = 5;

struct Mesh {
    std::vector<ls_vec3> vertices;
    std::vector<std::array<uint32_t, 3>> triangles;
};

static Mesh hills()
{
    Mesh mesh;
    for (uint32_t row = 0; row <= SIDE; ++row)
        for (uint32_t column = 0; column <= SIDE; ++column) {
            const float x = float(column), z = float(row);
            mesh.vertices.push_back({x, 8 * std::sin(0.03f * x) * std::cos(0.05f * z), z});
            const uint32_t at = row * (SIDE + 1) + column, next = at + SIDE + 1;
            if (row == SIDE || column == SIDE) continue;
            mesh.triangles.push_back({at, next, at + 1});
            mesh.triangles.push_back({next + 1, at + 1, next});
        }
    return mesh;
}

// The grid with its vertices jittered, wrapped round a lumpy ball so that cells vary in size, and both lists shuffled.
static Mesh shuffled_rock()
{
    const Mesh grid = hills();
    Mesh mesh = grid;
    std::mt19937 random(1);
    std::uniform_real_distribution<float> jitter(-0.3f, 0.3f);
    std::vector<uint32_t> places(grid.vertices.size());
    std::iota(places.begin(), places.end(), 0);
    std::shuffle(places.begin(), places.end(), random);
    for (size_t i = 0; i < places.size(); ++i) {
        const float round = 6.28f * (grid.vertices[i].x + jitter(random)) / SIDE;
        const float share = (grid.vertices[i].z + jitter(random)) / SIDE, down = 0.05f + 1.5f * share * (1 + share);
        const float radius = 100 + 3 * grid.vertices[i].y + 0.2f * jitter(random), ring = radius * std::sin(down);
        mesh.vertices[places[i]] = {ring * std::cos(round), radius * std::cos(down), -ring * std::sin(round)};
    }
    for (auto &triangle : mesh.triangles)
        for (uint32_t &corner : triangle) corner = places[corner];
    std::shuffle(mesh.triangles.begin(), mesh.triangles.end(), random);
    return mesh;
}

struct Timer {
    std::vector<double> times;

    template <class Work> void add(Work work)
    {
        const std::clock_t start = std::clock();
        if (!work()) std::fputs("a call failed\n", stderr), std::exit(2);
        times.push_back(1000.0 * double(std::clock() - start) / CLOCKS_PER_SEC);
    }
    double median()
    {
        std::sort(times.begin(), times.end());
        return times[times.size() / 2];
    }
};

static void time_jolt(const Mesh &mesh, JPH::MeshShapeSettings::EBuildQuality quality, Timer &timer)
{
    JPH::VertexList vertices;
    JPH::IndexedTriangleList triangles;
    for (const ls_vec3 &at : mesh.vertices) vertices.push_back({at.x, at.y, at.z});
    for (const auto &corners : mesh.triangles) triangles.push_back({corners[0], corners[1], corners[2]});
    JPH::ShapeSettings::ShapeResult shape;
    timer.add([&] {
        JPH::MeshShapeSettings settings(std::move(vertices), std::move(triangles));
        settings.mBuildQuality = quality;
        shape = settings.Create();
        return shape.IsValid();
    });
}

static bool race(const char *name, const Mesh &mesh)
{
    const ls_mesh_def def = {sizeof def, uint32_t(mesh.vertices.size()), mesh.vertices.data(), mesh.triangles[0].data(),
                             nullptr,    uint32_t(mesh.triangles.size())};
    Timer cleaning, cooking, loading, in_place, jolt, jolt_quick;
    for (int round = 0; round < ROUNDS; ++round) {
        ls_clean_mesh *clean = nullptr;
        ls_asset *cooked = nullptr, *loaded = nullptr, *lent = nullptr;
        cleaning.add([&] { return ls_mesh_clean(&def, 1e-5f, nullptr, &clean, nullptr) == LS_OK; });
        cooking.add([&] { return ls_mesh_create(&clean->mesh, nullptr, &cooked, nullptr) == LS_OK; });
        size_t size = 0;
        const void *bytes = ls_asset_bytes(cooked, &size);
        loading.add([&] { return ls_asset_load(bytes, size, nullptr, &loaded, nullptr) == LS_OK; });
        in_place.add(
            [&] { return ls_asset_load_in_place(bytes, size, nullptr, nullptr, nullptr, &lent, nullptr) == LS_OK; });
        ls_asset_release(lent);
        ls_clean_mesh_destroy(clean);
        ls_asset_release(cooked);
        ls_asset_release(loaded);
        time_jolt(mesh, JPH::MeshShapeSettings::EBuildQuality::FavorRuntimePerformance, jolt);
        time_jolt(mesh, JPH::MeshShapeSettings::EBuildQuality::FavorBuildSpeed, jolt_quick);
    }
    const double whole = cleaning.median() + cooking.median(), fastest = std::min(jolt.median(), jolt_quick.median());
    std::printf("| %s | %.0f | %.0f | %.1f | %.1f | %.0f | %.0f | %.2f | %.1f | %.1f |\n", name, cleaning.median(),
                cooking.median(), loading.median(), in_place.median(), jolt.median(), jolt_quick.median(),
                fastest / whole, whole / loading.median(), cooking.median() / loading.median());
    return whole <= fastest && 10 * loading.median() <= whole;
}

int main()
{
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory();
    JPH::RegisterTypes();
    std::puts("| Mesh | Clean, ms | Create | Load | Load in place | Jolt | Jolt, quick build | Faster Jolt / (clean + "
              "create) "
              "| (Clean + create) / load | Create / load |\n|---|---|---|---|---|---|---|---|---|---|");
    const bool regular = race("Grid", hills()), irregular = race("Shuffled rock", shuffled_rock());
    return regular && irregular ? 0 : 1;
}
