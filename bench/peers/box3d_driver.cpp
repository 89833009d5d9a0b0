// Box3D at its defaults: 4 substeps, continuous collision on. RECORD=FILE also writes its recording.
#include "driver.hpp"
#include <box3d/box3d.h>

struct Box3d {
    b3WorldId world;
    b3Recording *recording = nullptr;
    std::map<Key, b3BodyId> bodies;
    std::map<std::string, b3HullData *> hulls;
    std::map<std::string, b3MeshData *> meshes;
    double collide_ms = 0, solve_ms = 0, pairs_ms = 0;
    int steps = 0;

    static b3Vec3 v(V3 a)
    {
        return {a[0], a[1], a[2]};
    }
    static b3Quat q(V4 a)
    {
        return b3NormalizeQuat({{a[0], a[1], a[2]}, a[3]});
    }

    Box3d(const json &scene, int threads)
    {
        b3WorldDef def = b3DefaultWorldDef();
        def.gravity = v(vec(scene, "gravity", {0, -9.81f, 0}));
        def.enableSleep = scene.value("sleep", true);
        def.workerCount = threads;
        world = b3CreateWorld(&def);
        const json geometry = scene.value("geometry", json::object());
        for (const auto &[name, g] : geometry.items()) {
            if (g.contains("hull")) {
                auto points = g["hull"].get<std::vector<V3>>();
                hulls[name] = b3CreateHull((b3Vec3 *)points.data(), points.size(), 64);
                continue;
            }
            auto vertices = g["mesh"]["vertices"].get<std::vector<V3>>();
            auto triangles = g["mesh"]["triangles"].get<std::vector<std::array<int32_t, 3>>>();
            b3MeshDef mesh = {};
            mesh.vertices = (b3Vec3 *)vertices.data(), mesh.vertexCount = vertices.size();
            mesh.indices = triangles[0].data(), mesh.triangleCount = triangles.size();
            mesh.identifyEdges = true;
            meshes[name] = b3CreateMesh(&mesh, nullptr, 0);
        }
    }
    void create(const json &b, V3 position)
    {
        b3BodyDef def = b3DefaultBodyDef();
        def.type = type_of(b) == "static"      ? b3_staticBody
                   : type_of(b) == "kinematic" ? b3_kinematicBody
                                               : b3_dynamicBody;
        def.position = v(position), def.rotation = q(rotation_of(b));
        def.linearVelocity = v(vec(b, "velocity")), def.angularVelocity = v(vec(b, "angular_velocity"));
        def.isBullet = b.value("bullet", false);
        const b3BodyId id = bodies[b["key"]] = b3CreateBody(world, &def);
        const json &s = b["shapes"][0];
        b3ShapeDef shape = b3DefaultShapeDef();
        shape.density = s.value("density", 1000.0f);
        shape.baseMaterial.friction = s.value("friction", 0.6f);
        shape.baseMaterial.restitution = s.value("restitution", 0.0f);
        if (s.contains("box")) {
            const b3BoxHull box = b3MakeBoxHull(s["box"][0], s["box"][1], s["box"][2]);
            b3CreateHullShape(id, &shape, &box.base);
        } else if (s.contains("sphere")) {
            const b3Sphere sphere = {{0, 0, 0}, s["sphere"]};
            b3CreateSphereShape(id, &shape, &sphere);
        } else if (s.contains("capsule")) {
            const float half = s["capsule"][1];
            const b3Capsule capsule = {{0, -half, 0}, {0, half, 0}, s["capsule"][0]};
            b3CreateCapsuleShape(id, &shape, &capsule);
        } else if (hulls.count(s["geometry"])) {
            b3CreateHullShape(id, &shape, hulls[s["geometry"]]);
        } else {
            b3CreateMeshShape(id, &shape, meshes.at(s["geometry"]), {1, 1, 1});
        }
    }
    void join(const json &j, V3 anchor)
    {
        b3SphericalJointDef def = b3DefaultSphericalJointDef();
        def.base.bodyIdA = bodies.at(j["bodies"][0]), def.base.bodyIdB = bodies.at(j["bodies"][1]);
        def.base.localFrameA.p = b3Body_GetLocalPoint(def.base.bodyIdA, v(anchor));
        def.base.localFrameB.p = b3Body_GetLocalPoint(def.base.bodyIdB, v(anchor));
        b3CreateSphericalJoint(world, &def);
    }
    void destroy(Key key)
    {
        b3DestroyBody(bodies.at(key));
    }
    void impulse(Key key, V3 value)
    {
        b3Body_ApplyLinearImpulseToCenter(bodies.at(key), v(value), true);
    }
    void set_velocity(Key key, V3 value)
    {
        b3Body_SetLinearVelocity(bodies.at(key), v(value));
    }
    void ready()
    {
        if (std::getenv("RECORD")) b3World_StartRecording(world, recording = b3CreateRecording(0));
    }
    void step(float dt)
    {
        b3World_Step(world, dt, 4);
        const b3Profile p = b3World_GetProfile(world);
        pairs_ms += p.pairs, collide_ms += p.collide, solve_ms += p.constraints, ++steps;
    }
    BodyState state(Key key)
    {
        const b3BodyId id = bodies.at(key);
        const b3Vec3 p = b3Body_GetPosition(id), l = b3Body_GetLinearVelocity(id), a = b3Body_GetAngularVelocity(id);
        const b3Quat r = b3Body_GetRotation(id);
        return {{p.x, p.y, p.z}, {r.v.x, r.v.y, r.v.z, r.s}, {l.x, l.y, l.z}, {a.x, a.y, a.z}, !b3Body_IsAwake(id)};
    }
    void report(json &out)
    {
        out["stage_ms"] = {{"pairs", pairs_ms / steps}, {"collide", collide_ms / steps}, {"solve", solve_ms / steps}};
        if (!recording) return;
        b3World_StopRecording(world);
        b3SaveRecordingToFile(recording, std::getenv("RECORD"));
    }
};

int main(int argc, char **argv)
{
    return drive<Box3d>(argc, argv);
}
