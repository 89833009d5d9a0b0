// A block of 10,000 tetrahedra that hangs from its top, or stands on the floor. Jolt gets the same points, masses and
// surface, with a constraint for each edge and each tetrahedron, all as stiff as it can make them. It has no
// self-collision, so Lockstep's is off.
#pragma once
#include "deformable_race.hpp"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <array>
#include <cmath>
#include <map>
#include <set>

struct SoftBlock {
    ls_asset *mesh = nullptr;
    Points rest;
    std::vector<std::array<uint32_t, 4>> tetrahedra;
    float youngs_modulus = 0;
    bool hangs = false;

    // It is 1 m high, from y = 0.
    explicit SoftBlock(uint32_t resolution)
    {
        static const uint32_t indices[36] = {2, 6, 3, 3, 6, 7, 0, 1, 4, 1, 5, 4, 0, 2, 1, 1, 2, 3,
                                             4, 5, 6, 5, 7, 6, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
        ls_vec3 corners[8];
        for (int i = 0; i < 8; ++i) corners[i] = {i & 1 ? 0.25f : -0.25f, i & 2 ? 1.0f : 0.0f, i & 4 ? 0.25f : -0.25f};
        const ls_mesh_def box = {sizeof box, 8, corners, indices, nullptr, 12};
        ls_soft_mesh_def def = ls_soft_mesh_default();
        def.resolution = resolution;
        must(ls_soft_mesh_create(&box, &def, nullptr, &mesh, nullptr));
        uint32_t count = 0;
        const ls_vec3 *points = ls_soft_mesh_points(mesh, &count);
        rest.assign(points, points + count);
        tetrahedra.resize(ls_soft_mesh_tetrahedra(mesh, nullptr, 0));
        ls_soft_mesh_tetrahedra(mesh, tetrahedra[0].data(), uint32_t(tetrahedra.size()));
    }
    SoftBlock(const SoftBlock &) = delete;
    ~SoftBlock()
    {
        ls_asset_release(mesh);
    }
    bool is_top(size_t point) const
    {
        return rest[point].y > 0.999f;
    }
    double stretch(const Points &now) const
    {
        double sums[2] = {}, count = 0;
        for (size_t i = 0; i < now.size(); ++i) {
            if (is_top(i)) sums[1] += now[i].y, ++count;
            if (rest[i].y < 0.001f) sums[0] += now[i].y;
        }
        return std::fabs((sums[1] - sums[0]) / count - 1);
    }
};

// Both bodies have this much drag, in 1/s, so that they settle.
constexpr float SOFT_DRAG = 10, SOFT_GAP = 0.005f;

inline void add_block(LockstepWorld &ours, const SoftBlock &block)
{
    ls_deformable_def def = ls_deformable_default();
    def.radius = SOFT_GAP;
    def.damping = SOFT_DRAG;
    ls_soft_body_def soft = ls_soft_body_default(block.mesh);
    soft.youngs_modulus = block.youngs_modulus;
    soft.self_collision = 0;
    must(ls_soft_body_create(ours.world, &def, &soft, &ours.deformable));
    for (uint32_t i = 0; block.hangs && i < block.rest.size(); ++i)
        if (block.is_top(i))
            must(ls_deformable_attach(ours.world, ours.deformable, i, {}, ls_position_offset({}, block.rest[i]), 0));
    if (block.hangs) return;
    ls_body_def floor = ls_body_default();
    floor.type = LS_BODY_STATIC;
    floor.position = ls_position_from_doubles(0, -1 - SOFT_GAP, 0);
    const ls_shape_def shape = ls_shape_box(10, 1, 10);
    ls_body body;
    must(ls_body_create(ours.world, &floor, &body));
    must(ls_shape_create(ours.world, body, &shape, nullptr));
}

inline JPH::Ref<JPH::SoftBodySharedSettings> jolt_mesh_of(const SoftBlock &block)
{
    const JPH::Ref<JPH::SoftBodySharedSettings> shared = new JPH::SoftBodySharedSettings;
    std::set<std::pair<uint32_t, uint32_t>> edges;
    std::map<std::set<uint32_t>, std::vector<JPH::SoftBodySharedSettings::Face>> faces;
    for (size_t i = 0; i < block.rest.size(); ++i) {
        const ls_vec3 at = block.rest[i];
        const int walls = (std::fabs(at.x) > 0.249f) + (std::fabs(at.y - 0.5f) > 0.499f) + (std::fabs(at.z) > 0.249f);
        shared->mVertices.emplace_back(JPH::Float3(at.x, at.y, at.z), JPH::Float3(0, 0, 0),
                                       block.hangs && block.is_top(i) ? 0.0f : float(1 << walls));
    }
    for (const auto &[a, b, c, d] : block.tetrahedra) {
        shared->mVolumeConstraints.emplace_back(a, b, c, d);
        for (const auto &[p, q, r] : {std::array{a, c, b}, {a, b, d}, {b, c, d}, {c, a, d}}) {
            faces[{p, q, r}].emplace_back(p, q, r);
            edges.insert({std::minmax(p, q), std::minmax(q, r), std::minmax(r, p)});
        }
    }
    for (const auto &[a, b] : edges) shared->mEdgeConstraints.emplace_back(a, b);
    for (const auto &face : faces)
        if (face.second.size() == 1) shared->AddFace(face.second[0]);
    shared->CalculateEdgeLengths();
    shared->CalculateVolumeConstraintVolumes();
    shared->Optimize();
    return shared;
}

inline void add_block(JoltWorld &theirs, const JPH::SoftBodySharedSettings *shared, bool hangs, uint32_t substeps)
{
    JPH::SoftBodyCreationSettings settings(shared, JPH::RVec3::sZero(), JPH::Quat::sIdentity(), 0);
    settings.mNumIterations = substeps;
    settings.mLinearDamping = SOFT_DRAG;
    settings.mFriction = 0.6f;
    settings.mVertexRadius = SOFT_GAP;
    theirs.add(settings);
    if (hangs) return;
    JPH::BodyCreationSettings floor(new JPH::BoxShape(JPH::Vec3(10, 1, 10)), JPH::RVec3(0, -1 - SOFT_GAP, 0),
                                    JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0);
    floor.mFriction = 0.6f;
    theirs.system.GetBodyInterface().CreateAndAddBody(floor, JPH::EActivation::DontActivate);
}

// Stretch falls as the modulus rises, so trials find the modulus at which Lockstep stretches a little less than Jolt.
inline nlohmann::json race_soft_body(double scale, int rounds)
{
    SoftBlock block(2 * std::max(uint32_t(std::lround(10 * std::cbrt(scale))), 1U));
    nlohmann::json results;
    for (const bool hangs : {true, false}) {
        block.hangs = hangs;
        const auto shared = jolt_mesh_of(block);
        for (const uint32_t jolt_substeps : {5U, 10U}) {
            Race race = {60, 0, [&](LockstepWorld &world, uint32_t) { add_block(world, block); },
                         [&](JoltWorld &world, uint32_t substeps) { add_block(world, shared, hangs, substeps); },
                         [&](const Points &now) { return block.stretch(now); }};
            block.youngs_modulus = 5e5f;
            const double wanted = 0.97 * run_lap<JoltWorld>(race, race.fill_jolt, jolt_substeps).stretch;
            for (int trial = 0; trial < 3; ++trial)
                block.youngs_modulus *= float(run_lap<LockstepWorld>(race, race.fill_lockstep, 0).stretch / wanted);
            LockstepWorld trial;
            ls_soft_body_state state = {};
            state.size = sizeof state;
            add_block(trial, block);
            must(ls_soft_body_get_state(trial.world, trial.deformable, &state));
            race.substeps = state.substeps;
            results[std::to_string(state.tetrahedron_count) + " tetrahedra of " +
                    std::to_string(std::lround(block.youngs_modulus / 1000)) + " kPa, " +
                    (hangs ? "hanging" : "standing")] = run_race(race, rounds);
        }
    }
    return results;
}
