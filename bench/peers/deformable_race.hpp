// What the races of cloth and soft bodies share: a world of each engine, a timer, and the search for equal stretch.
#pragma once
#include <Jolt/Jolt.h>

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <functional>
#include <lockstep/lockstep.h>
#include <memory>
#include <nlohmann/json.hpp>
#include <vector>

using Points = std::vector<ls_vec3>;

inline void must(ls_result result)
{
    if (result != LS_OK) std::fprintf(stderr, "a call failed with error %d\n", int(result)), std::exit(2);
}

// Both run on one thread, at 60 steps a second, and never sleep.
struct LockstepWorld {
    ls_world *world = nullptr;
    ls_deformable deformable = {};

    LockstepWorld()
    {
        ls_world_def def = ls_world_default();
        def.settings.sleep = false;
        must(ls_world_create(&def, &world));
    }
    LockstepWorld(const LockstepWorld &) = delete;
    ~LockstepWorld()
    {
        ls_world_destroy(world);
    }
    void step()
    {
        must(ls_world_step(world));
    }
    Points points() const
    {
        Points all(ls_deformable_points(world, deformable, {}, nullptr, nullptr, 0));
        ls_deformable_points(world, deformable, {}, all.data(), nullptr, uint32_t(all.size()));
        return all;
    }
};

struct JoltWorld {
    JPH::BroadPhaseLayerInterfaceTable trees{1, 1};
    JPH::ObjectLayerPairFilterTable pairs{1};
    std::unique_ptr<JPH::ObjectVsBroadPhaseLayerFilterTable> filter;
    JPH::TempAllocatorImpl scratch{32 << 20};
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    JPH::PhysicsSystem system;
    JPH::Body *body = nullptr;

    JoltWorld()
    {
        trees.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
        pairs.EnableCollision(0, 0);
        filter = std::make_unique<JPH::ObjectVsBroadPhaseLayerFilterTable>(trees, 1, pairs, 1);
        system.Init(16, 0, 64, 64, trees, *filter, pairs);
    }
    void add(JPH::SoftBodyCreationSettings settings)
    {
        settings.mAllowSleeping = false;
        body = system.GetBodyInterface().CreateSoftBody(settings);
        system.GetBodyInterface().AddBody(body->GetID(), JPH::EActivation::Activate);
    }
    void step()
    {
        system.Update(1.0f / 60, 1, &scratch, &jobs);
    }
    Points points() const
    {
        Points all;
        for (const auto &vertex :
             static_cast<JPH::SoftBodyMotionProperties *>(body->GetMotionProperties())->GetVertices()) {
            const JPH::RVec3 at = body->GetCenterOfMassTransform() * vertex.mPosition;
            all.push_back({float(at.GetX()), float(at.GetY()), float(at.GetZ())});
        }
        return all;
    }
};

struct Race {
    int steps;
    uint32_t substeps; // Lockstep's
    std::function<void(LockstepWorld &, uint32_t substeps)> fill_lockstep;
    std::function<void(JoltWorld &, uint32_t substeps)> fill_jolt;
    std::function<double(const Points &)> stretch; // less is better; averaged over every tenth step
};

struct Lap {
    double step_ms = 0, stretch = 0;
};

// The time is the processor's.
template <class World, class Fill> Lap run_lap(const Race &race, const Fill &fill, uint32_t substeps)
{
    World world;
    fill(world, substeps);
    Lap lap;
    for (int step = 0; step < race.steps; step += 10) {
        const std::clock_t start = std::clock();
        for (int i = 0; i < 10; ++i) world.step();
        lap.step_ms += 1000.0 * double(std::clock() - start) / CLOCKS_PER_SEC / race.steps;
        lap.stretch += race.stretch(world.points()) * 10 / race.steps;
    }
    return lap;
}

// The most substeps with which Jolt still stretches more than that, so that any difference is in its favour.
inline uint32_t jolt_substeps_for(const Race &race, double stretch)
{
    constexpr uint32_t MOST = 32;
    const auto is_worse = [&](uint32_t substeps) {
        return run_lap<JoltWorld>(race, race.fill_jolt, substeps).stretch >= stretch;
    };
    uint32_t low = 1, high = race.substeps;
    while (high < MOST && is_worse(high)) low = high, high *= 2;
    while (high - low > 1) {
        const uint32_t middle = (low + high) / 2;
        (is_worse(middle) ? low : high) = middle;
    }
    return low;
}

// The engines take turns, and each is given its median.
inline nlohmann::json run_race(const Race &race, int rounds)
{
    std::vector<Lap> ours, theirs;
    uint32_t jolt_substeps = 0;
    for (int round = 0; round < rounds; ++round) {
        ours.push_back(run_lap<LockstepWorld>(race, race.fill_lockstep, race.substeps));
        if (!round) jolt_substeps = jolt_substeps_for(race, ours[0].stretch);
        theirs.push_back(run_lap<JoltWorld>(race, race.fill_jolt, jolt_substeps));
    }
    const auto figures = [](std::vector<Lap> &laps, uint32_t substeps) {
        std::sort(laps.begin(), laps.end(), [](const Lap &a, const Lap &b) { return a.step_ms < b.step_ms; });
        const Lap &median = laps[laps.size() / 2];
        return nlohmann::json{{"step_ms", median.step_ms}, {"stretch", median.stretch}, {"substeps", substeps}};
    };
    return {{"Lockstep", figures(ours, race.substeps)}, {"Jolt", figures(theirs, jolt_substeps)}};
}
