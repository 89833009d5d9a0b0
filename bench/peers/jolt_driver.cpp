// Jolt in its cross-platform deterministic mode: default iteration counts, keys as body ids, gyroscopic torque on.
// After the last step it also times queries, and then saving and restoring its state, with a real step before each.
#include "../query_load.h"
#include "driver.hpp"
#include "jolt_ragdolls.hpp"
#include "jolt_vehicles.hpp"
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorder.h>
#include <Jolt/RegisterTypes.h>
using namespace JPH;

struct FlatRecorder final : StateRecorder {
    std::vector<char> bytes = std::vector<char>(64 << 20);
    size_t at = 0;
    void WriteBytes(const void *from, size_t n) override
    {
        std::memcpy(&bytes[at], from, n), at += n;
    }
    void ReadBytes(void *to, size_t n) override
    {
        std::memcpy(to, &bytes[at], n), at += n;
    }
    bool IsEOF() const override
    {
        return false;
    }
    bool IsFailed() const override
    {
        return false;
    }
};

// `ask` returns the fraction of the travel at which there is a hit, or a number above 1.
template <class Ask> json time_queries(int count, float half_side, Ask ask)
{
    uint64_t seed = 1;
    std::vector<planned_query> plans(count);
    for (planned_query &plan : plans) plan = plan_query(&seed, half_side);
    std::array<double, QUERY_ROUNDS> times;
    double hits = 0, distance = 0;
    for (double &time : times) {
        const auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < count; ++i) {
            const float *from = plans[i].start, *by = plans[i].travel, *turn = plans[i].rotation;
            const Vec3 travel(by[0], by[1], by[2]);
            const float fraction =
                ask(i, RVec3(from[0], from[1], from[2]), travel, Quat(turn[0], turn[1], turn[2], turn[3]));
            if (fraction <= 1) hits += 1, distance += fraction * travel.Length();
        }
        time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }
    return {{"ms", *std::min_element(times.begin(), times.end())},
            {"hits", hits / QUERY_ROUNDS},
            {"mean_distance", distance / std::max(hits, 1.0)}};
}

struct Jolt {
    float half_side = 0; // the farthest that a dynamic body starts from the middle, along x
    BroadPhaseLayerInterfaceTable trees{2, 2};
    ObjectLayerPairFilterTable pairs{2};
    TempAllocatorImpl scratch{512 << 20};
    JobSystemThreadPool jobs;
    PhysicsSystem system;
    std::map<Key, Body *> bodies;
    std::map<Key, WheeledVehicleController *> vehicles;
    std::vector<Ref<Ragdoll>> ragdolls;
    std::map<std::string, ShapeRefC> shapes;
    const json geometry;
    const bool sleep;
    const float step_seconds;

    static Vec3 v(V3 a)
    {
        return {a[0], a[1], a[2]};
    }

    Jolt(const json &scene, int threads)
        : jobs(cMaxPhysicsJobs, cMaxPhysicsBarriers, threads - 1), geometry(scene.value("geometry", json::object())),
          sleep(scene.value("sleep", true)), step_seconds(1.0f / scene.value("rate", 60))
    {
        for (int layer : {0, 1})
            trees.MapObjectToBroadPhaseLayer(layer, BroadPhaseLayer(layer)), pairs.EnableCollision(1, layer);
        uint count = scene["bodies"].size(), last_key = 0;
        for (const json &b : scene["bodies"]) last_key = std::max<uint>(last_key, b["key"]);
        for (const json &c : scene.value("commands", json::array())) count += c["op"] == "create";
        for (const json &doll : scene.value("ragdolls", json::array())) count += doll["bones"].size();
        system.Init(last_key + count + 1, 0, 16 * count + 1024, 12 * count + 1024, trees,
                    *new ObjectVsBroadPhaseLayerFilterTable(trees, 2, pairs, 2), pairs);
        system.SetGravity(v(vec(scene, "gravity", {0, -9.81f, 0})));
    }
    ShapeRefC cook(const json &s)
    {
        const auto solid = [&](ConvexShapeSettings &&settings) {
            settings.mDensity = s.value("density", 1000.0f);
            return settings.Create().Get();
        };
        if (s.contains("box")) return solid(BoxShapeSettings(v(s["box"]), 0.0f));
        if (s.contains("sphere")) return solid(SphereShapeSettings(s["sphere"].get<float>()));
        if (s.contains("capsule"))
            return solid(CapsuleShapeSettings(s["capsule"][1].get<float>(), s["capsule"][0].get<float>()));
        const json &g = geometry[s["geometry"].get<std::string>()];
        if (g.contains("hull")) {
            Array<Vec3> points;
            for (V3 p : g["hull"]) points.push_back(v(p));
            return solid(ConvexHullShapeSettings(points));
        }
        VertexList vertices;
        IndexedTriangleList triangles;
        for (V3 p : g["mesh"]["vertices"]) vertices.push_back({p[0], p[1], p[2]});
        for (std::array<uint32, 3> t : g["mesh"]["triangles"]) triangles.push_back({t[0], t[1], t[2]});
        return MeshShapeSettings(vertices, triangles).Create().Get();
    }
    void create(const json &b, V3 position)
    {
        const json &s = b["shapes"][0];
        ShapeRefC &shape = shapes[s.dump()];
        if (!shape) shape = cook(s);
        const V4 r = rotation_of(b);
        if (type_of(b) == "dynamic") half_side = std::max(half_side, std::abs(position[0]));
        const bool fixed = type_of(b) == "static";
        const EMotionType motion = fixed                       ? EMotionType::Static
                                   : type_of(b) == "kinematic" ? EMotionType::Kinematic
                                                               : EMotionType::Dynamic;
        BodyCreationSettings def(shape, v(position), Quat(r[0], r[1], r[2], r[3]).Normalized(), motion, fixed ? 0 : 1);
        def.mLinearVelocity = v(vec(b, "velocity")), def.mAngularVelocity = v(vec(b, "angular_velocity"));
        def.mLinearDamping = def.mAngularDamping = 0;
        def.mFriction = s.value("friction", 0.6f), def.mRestitution = s.value("restitution", 0.0f);
        def.mAllowSleeping = sleep, def.mApplyGyroscopicForce = true;
        if (b.value("bullet", false)) def.mMotionQuality = EMotionQuality::LinearCast;
        Body *body = bodies[b["key"]] = system.GetBodyInterface().CreateBodyWithID(BodyID(b["key"].get<uint32>()), def);
        system.GetBodyInterface().AddBody(body->GetID(), EActivation::Activate);
        if (b.contains("vehicle")) vehicles[b["key"]] = add_vehicle(system, *body, b["vehicle"]);
    }
    void join(const json &j, V3 anchor)
    {
        PointConstraintSettings def;
        def.mPoint1 = def.mPoint2 = v(anchor), def.mConstraintPriority = j["key"];
        system.AddConstraint(def.Create(*bodies.at(j["bodies"][0]), *bodies.at(j["bodies"][1])));
    }
    void destroy(Key key)
    {
        system.GetBodyInterface().RemoveBody(bodies.at(key)->GetID());
    }
    void impulse(Key key, V3 value)
    {
        system.GetBodyInterface().AddImpulse(bodies.at(key)->GetID(), v(value));
    }
    void set_velocity(Key key, V3 value)
    {
        system.GetBodyInterface().SetLinearVelocity(bodies.at(key)->GetID(), v(value));
    }
    void ready()
    {
        system.OptimizeBroadPhase();
    }
    void step(float dt)
    {
        if (system.Update(dt, 1, &scratch, &jobs) != EPhysicsUpdateError::None) std::abort();
    }
    BodyState state(Key key)
    {
        const Body &b = *bodies.at(key);
        const auto out = [](Vec3 a) { return V3{a.GetX(), a.GetY(), a.GetZ()}; };
        const Quat r = b.GetRotation();
        return {out(b.GetPosition()),
                {r.GetX(), r.GetY(), r.GetZ(), r.GetW()},
                out(b.GetLinearVelocity()),
                out(b.GetAngularVelocity()),
                !b.IsActive()};
    }
    // With no locks, which is Jolt's fastest way. A ray's normal is asked for, as Lockstep gives one with each hit.
    void report_queries(json &out)
    {
        const NarrowPhaseQuery &world = system.GetNarrowPhaseQueryNoLock();
        Vec3 normals = Vec3::sZero();
        out["rays"] = time_queries(RAY_COUNT, half_side, [&](int, RVec3 start, Vec3 travel, Quat) {
            const RRayCast ray(start, travel);
            RayCastResult hit;
            if (!world.CastRay(ray, hit)) return 2.0f;
            const Body *body = system.GetBodyLockInterfaceNoLock().TryGetBody(hit.mBodyID);
            normals += body->GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, ray.GetPointOnRay(hit.mFraction));
            return hit.mFraction;
        });
        out["rays"]["upward"] = normals.GetY();
        const ShapeRefC swept[SWEPT_SHAPES] = {new SphereShape(SWEPT_RADIUS),
                                               new CapsuleShape(SWEPT_HALF_HEIGHT, SWEPT_RADIUS),
                                               new BoxShape(Vec3::sReplicate(SWEPT_RADIUS), 0.0f)};
        out["sweeps"] = time_queries(SWEEP_COUNT, half_side, [&](int i, RVec3 start, Vec3 travel, Quat turn) {
            const RShapeCast cast(swept[i % SWEPT_SHAPES], Vec3::sReplicate(1),
                                  RMat44::sRotationTranslation(turn.Normalized(), start), travel);
            ClosestHitCollisionCollector<CastShapeCollector> closest;
            world.CastShape(cast, ShapeCastSettings(), start, closest);
            return closest.HadHit() ? closest.mHit.mFraction : 2.0f;
        });
    }
    void report(json &out)
    {
        report_queries(out);
        FlatRecorder recorder;
        const auto timed_ms = [&](auto work) {
            recorder.at = 0;
            const auto start = std::chrono::steady_clock::now();
            work();
            return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
        };
        std::array<double, 15> saves, restores;
        for (size_t round = 0; round < saves.size(); ++round) {
            step(step_seconds);
            saves[round] = timed_ms([&] { system.SaveState(recorder); });
            out["snapshot_bytes"] = recorder.at;
            step(step_seconds);
            restores[round] = timed_ms([&] {
                if (!system.RestoreState(recorder)) std::abort();
            });
        }
        std::sort(saves.begin(), saves.end());
        std::sort(restores.begin(), restores.end());
        out["save_ms"] = saves[saves.size() / 2];
        out["restore_ms"] = restores[restores.size() / 2];
    }
};

void give_other(Jolt &engine, const json &c)
{
    if (c["op"] == "drive")
        engine.vehicles.at(c["body"])->SetDriverInput(c.value("throttle", 0.0f), c.value("steer", 0.0f),
                                                      c.value("brake", 0.0f), 0);
}

// Bones get keys above those of the scene's bodies.
std::vector<Key> create_other(Jolt &engine, const json &scene)
{
    std::vector<Key> keys;
    for (const json &doll : scene.value("ragdolls", json::array()))
        for (BodyID id : engine.ragdolls.emplace_back(add_ragdoll(engine.system, doll, engine.sleep))->GetBodyIDs()) {
            keys.push_back((Key(1) << 32) + keys.size());
            engine.bodies[keys.back()] = engine.system.GetBodyLockInterfaceNoLock().TryGetBody(id);
        }
    return keys;
}

int main(int argc, char **argv)
{
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory();
    RegisterTypes();
    return drive<Jolt>(argc, argv);
}
