// A cloth of 100 by 100 vertices, 2 m square, let fall from level. Both engines have rigid threads, long-range
// attachments and bending, which in Jolt is of its cheaper kind. Jolt has no air or self-collision, so Lockstep's are
// off, but for one more lap. Jolt is unstable at this size with rigid diagonals. It is spared them where it hangs,
// which is quickest, and has soft ones on the ball, where it is unstable with none.
#pragma once
#include "deformable_race.hpp"

#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <cmath>

struct ClothScene {
    static constexpr float SIDE = 2, BALL = 0.4f, RADIUS = 0.025f, DAMPING = 0.5f, FRICTION = 0.6f, DENSITY = 0.3f;
    static constexpr float STRETCH_LIMIT = 0.002f, BEND_STIFFNESS = 1e-4f, SOFT_DIAGONAL = 0.08f;
    Points vertices;
    std::vector<uint32_t> indices, pins;
    float cell;

    // With no pins, it falls on a ball.
    ClothScene(uint32_t side, uint32_t pin_count) : cell(SIDE / float(side - 1))
    {
        for (uint32_t a = 0; a < side * side; ++a) {
            const uint32_t column = a % side, row = a / side, c = a + side;
            vertices.push_back({float(column) * cell - SIDE / 2, BALL + 0.1f, float(row) * cell - SIDE / 2});
            if (column + 1 < side && row + 1 < side) indices.insert(indices.end(), {a, c, a + 1, a + 1, c, c + 1});
        }
        for (uint32_t i = 0; i < pin_count; ++i) pins.push_back(i * (side - 1) / (pin_count - 1));
    }

    void fill(LockstepWorld &to, uint32_t substeps, bool like_jolt = true) const
    {
        const ls_mesh_def mesh = {sizeof mesh, uint32_t(vertices.size()),   vertices.data(), indices.data(),
                                  nullptr,     uint32_t(indices.size() / 3)};
        ls_deformable_def def = ls_deformable_default();
        def.substeps = substeps, def.radius = RADIUS, def.damping = DAMPING, def.friction = FRICTION;
        ls_cloth_def cloth = ls_cloth_default(nullptr);
        cloth.density = DENSITY, cloth.stretch_limit = STRETCH_LIMIT, cloth.bend_stiffness = BEND_STIFFNESS;
        if (like_jolt) cloth.air_density = 0, cloth.self_collision = 0, cloth.max_substeps = substeps;
        must(ls_cloth_mesh_create(&mesh, nullptr, nullptr, &cloth.mesh, nullptr));
        must(ls_cloth_create(to.world, &def, &cloth, &to.deformable));
        ls_asset_release(cloth.mesh);
        for (const uint32_t pin : pins) {
            const ls_vec3 at = vertices[pin];
            must(ls_deformable_attach(to.world, to.deformable, pin, {}, ls_position_from_doubles(at.x, at.y, at.z), 0));
        }
        if (!pins.empty()) return;
        ls_body_def still = ls_body_default();
        still.type = LS_BODY_STATIC;
        ls_shape_def sphere = ls_shape_sphere(BALL);
        sphere.friction = FRICTION;
        ls_body ball;
        must(ls_body_create(to.world, &still, &ball));
        must(ls_shape_create(to.world, ball, &sphere, nullptr));
    }

    void fill(JoltWorld &to, uint32_t substeps) const
    {
        using Shared = JPH::SoftBodySharedSettings;
        const JPH::Ref<Shared> shared = new Shared;
        for (const ls_vec3 &at : vertices)
            shared->mVertices.emplace_back(JPH::Float3(at.x, at.y, at.z), JPH::Float3(0, 0, 0),
                                           1 / (DENSITY * cell * cell));
        for (const uint32_t pin : pins) shared->mVertices[pin].mInvMass = 0;
        for (size_t i = 0; i < indices.size(); i += 3) shared->AddFace({indices[i], indices[i + 1], indices[i + 2]});
        const Shared::VertexAttributes attributes(
            0, pins.empty() ? SOFT_DIAGONAL : FLT_MAX, cell * cell / BEND_STIFFNESS,
            pins.empty() ? Shared::ELRAType::None : Shared::ELRAType::EuclideanDistance, 1 + STRETCH_LIMIT);
        shared->CreateConstraints(&attributes, 1, Shared::EBendType::Distance);
        shared->Optimize();
        JPH::SoftBodyCreationSettings settings(shared, JPH::RVec3::sZero(), JPH::Quat::sIdentity(), 0);
        settings.mNumIterations = substeps, settings.mVertexRadius = RADIUS;
        settings.mLinearDamping = DAMPING, settings.mFriction = FRICTION;
        to.add(settings);
        if (!pins.empty()) return;
        JPH::BodyCreationSettings ball(new JPH::SphereShape(BALL), JPH::RVec3::sZero(), JPH::Quat::sIdentity(),
                                       JPH::EMotionType::Static, 0);
        ball.mFriction = FRICTION;
        to.system.GetBodyInterface().CreateAndAddBody(ball, JPH::EActivation::DontActivate);
    }

    // The mean share by which an edge along a row or a column is longer than at rest.
    double stretch(const Points &now) const
    {
        const auto strain = [&](ls_vec3 a, ls_vec3 b) {
            return std::max(std::hypot(a.x - b.x, a.y - b.y, a.z - b.z) / cell - 1, 0.0f);
        };
        double sum = 0;
        for (size_t i = 0; i < indices.size(); i += 6)
            sum += strain(now[indices[i]], now[indices[i + 1]]) + strain(now[indices[i]], now[indices[i + 2]]);
        return sum / double(indices.size() / 3);
    }
};

inline nlohmann::json race_cloth(double scale, int rounds)
{
    const uint32_t side = std::max(uint32_t(std::lround(100 * std::sqrt(scale))), 4U);
    nlohmann::json results;
    for (const auto &[name, pins] :
         {std::pair{"Cloth hung by an edge", side}, {"Cloth hung by two corners", 2U}, {"Cloth on a ball", 0U}}) {
        const ClothScene scene(side, pins);
        const auto fill = [&](auto &world, uint32_t substeps) { scene.fill(world, substeps); };
        const Race race = {120, ls_deformable_default().substeps, fill, fill,
                           [&](const Points &now) { return scene.stretch(now); }};
        const auto in_full = [&](LockstepWorld &world, uint32_t substeps) { scene.fill(world, substeps, false); };
        results[name] = run_race(race, rounds);
        results[name]["Lockstep"]["full_ms"] = run_lap<LockstepWorld>(race, in_full, race.substeps).step_ms;
    }
    return results;
}
