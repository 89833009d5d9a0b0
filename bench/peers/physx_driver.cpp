// PhysX 5 on the CPU: TGS solver, default iteration counts, enhanced determinism and gyroscopic torque on.
#include "driver.hpp"
#include <PxPhysicsAPI.h>
using namespace physx;

struct Physx {
    PxDefaultAllocator allocator;
    PxDefaultErrorCallback errors;
    PxPhysics *physics;
    PxScene *world;
    std::map<Key, PxRigidActor *> bodies;
    std::map<std::string, PxGeometryHolder> cooked;
    std::map<std::pair<float, float>, PxMaterial *> materials;
    std::map<Key, PxVec3> kinematic_velocities;
    const bool sleep;

    static PxVec3 v(V3 a)
    {
        return {a[0], a[1], a[2]};
    }
    static PxFilterFlags swept(PxFilterObjectAttributes, PxFilterData, PxFilterObjectAttributes, PxFilterData,
                               PxPairFlags &flags, const void *, PxU32)
    {
        flags = PxPairFlag::eCONTACT_DEFAULT | PxPairFlag::eDETECT_CCD_CONTACT;
        return {};
    }
    PxRigidDynamic *dynamic(Key key)
    {
        return bodies.at(key)->is<PxRigidDynamic>();
    }

    Physx(const json &scene, int threads) : sleep(scene.value("sleep", true))
    {
        physics = PxCreatePhysics(PX_PHYSICS_VERSION, *PxCreateFoundation(PX_PHYSICS_VERSION, allocator, errors),
                                  PxTolerancesScale());
        PxSceneDesc def(physics->getTolerancesScale());
        def.gravity = v(vec(scene, "gravity", {0, -9.81f, 0}));
        def.cpuDispatcher = PxDefaultCpuDispatcherCreate(threads == 1 ? 0 : threads);
        def.filterShader = PxDefaultSimulationFilterShader;
        for (const json &b : scene["bodies"]) {
            if (b.value("bullet", false)) def.flags |= PxSceneFlag::eENABLE_CCD, def.filterShader = swept;
        }
        def.solverType = PxSolverType::eTGS;
        def.flags |= PxSceneFlag::eENABLE_ENHANCED_DETERMINISM;
        world = physics->createScene(def);
        const PxCookingParams params(physics->getTolerancesScale());
        const json geometry = scene.value("geometry", json::object());
        for (const auto &[name, g] : geometry.items()) {
            const auto points = (g.contains("hull") ? g["hull"] : g["mesh"]["vertices"]).get<std::vector<V3>>();
            if (g.contains("hull")) {
                PxConvexMeshDesc hull;
                hull.points.data = points.data(), hull.points.count = points.size(), hull.points.stride = sizeof(V3);
                hull.flags = PxConvexFlag::eCOMPUTE_CONVEX;
                cooked[name].storeAny(PxConvexMeshGeometry(PxCreateConvexMesh(params, hull)));
                continue;
            }
            const auto triangles = g["mesh"]["triangles"].get<std::vector<std::array<PxU32, 3>>>();
            PxTriangleMeshDesc mesh;
            mesh.points.data = points.data(), mesh.points.count = points.size(), mesh.points.stride = sizeof(V3);
            mesh.triangles.data = triangles.data(), mesh.triangles.count = triangles.size(), mesh.triangles.stride = 12;
            cooked[name].storeAny(PxTriangleMeshGeometry(PxCreateTriangleMesh(params, mesh)));
        }
    }
    void create(const json &b, V3 position)
    {
        const json &s = b["shapes"][0];
        const V4 r = rotation_of(b);
        const PxTransform pose(v(position), PxQuat(r[0], r[1], r[2], r[3]).getNormalized());
        PxRigidActor *actor = type_of(b) == "static" ? (PxRigidActor *)physics->createRigidStatic(pose)
                                                     : physics->createRigidDynamic(pose);
        bodies[b["key"]] = actor;
        const float friction = s.value("friction", 0.6f), restitution = s.value("restitution", 0.0f);
        PxMaterial *&material = materials[{friction, restitution}];
        if (!material) material = physics->createMaterial(friction, friction, restitution);
        const auto attach = [&](const PxGeometry &g) {
            return PxRigidActorExt::createExclusiveShape(*actor, g, *material);
        };
        if (s.contains("box"))
            attach(PxBoxGeometry(v(s["box"])));
        else if (s.contains("sphere"))
            attach(PxSphereGeometry(s["sphere"].get<float>()));
        else if (s.contains("capsule"))
            attach(PxCapsuleGeometry(s["capsule"][0], s["capsule"][1]))
                ->setLocalPose(PxTransform(PxQuat(PxHalfPi, {0, 0, 1})));
        else
            attach(cooked.at(s["geometry"]).any());
        if (PxRigidDynamic *body = actor->is<PxRigidDynamic>()) {
            PxRigidBodyExt::updateMassAndInertia(*body, s.value("density", 1000.0f));
            body->setAngularDamping(0);
            body->setRigidBodyFlag(PxRigidBodyFlag::eENABLE_GYROSCOPIC_FORCES, true);
            body->setRigidBodyFlag(PxRigidBodyFlag::eENABLE_CCD, b.value("bullet", false));
            body->setLinearVelocity(v(vec(b, "velocity"))), body->setAngularVelocity(v(vec(b, "angular_velocity")));
            if (!sleep) body->setSleepThreshold(0);
            if (type_of(b) == "kinematic") {
                body->setRigidBodyFlag(PxRigidBodyFlag::eKINEMATIC, true);
                kinematic_velocities[b["key"]] = v(vec(b, "velocity"));
            }
        }
        world->addActor(*actor);
    }
    void join(const json &j, V3 anchor)
    {
        PxRigidActor *a = bodies.at(j["bodies"][0]), *b = bodies.at(j["bodies"][1]);
        const PxTransform at(v(anchor));
        PxSphericalJointCreate(*physics, a, a->getGlobalPose().transformInv(at), b,
                               b->getGlobalPose().transformInv(at));
    }
    void destroy(Key key)
    {
        bodies.at(key)->release();
    }
    void impulse(Key key, V3 value)
    {
        dynamic(key)->addForce(v(value), PxForceMode::eIMPULSE);
    }
    void set_velocity(Key key, V3 value)
    {
        dynamic(key)->setLinearVelocity(v(value));
    }
    void ready()
    {
    }
    void step(float dt)
    {
        for (const auto &[key, velocity] : kinematic_velocities) {
            const PxTransform pose = dynamic(key)->getGlobalPose();
            dynamic(key)->setKinematicTarget({pose.p + velocity * dt, pose.q});
        }
        world->simulate(dt), world->fetchResults(true);
    }
    BodyState state(Key key)
    {
        const PxTransform t = bodies.at(key)->getGlobalPose();
        const PxRigidDynamic *d = dynamic(key);
        const PxVec3 l = d ? d->getLinearVelocity() : PxVec3(0), a = d ? d->getAngularVelocity() : PxVec3(0);
        return {{t.p.x, t.p.y, t.p.z},
                {t.q.x, t.q.y, t.q.z, t.q.w},
                {l.x, l.y, l.z},
                {a.x, a.y, a.z},
                !d || d->isSleeping()};
    }
    void report(json &)
    {
    }
};

int main(int argc, char **argv)
{
    return drive<Physx>(argc, argv);
}
