// Runs a scene file (docs/scene-files.md) on another engine and prints what `lockstep run --json` prints,
// so that both can be timed and checked on the same work. Covers the subset the benchmark scenes use.
#pragma once
#include <array>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

using json = nlohmann::json;
using V3 = std::array<float, 3>;
using V4 = std::array<float, 4>;
using Key = uint64_t;

struct BodyState {
    V3 position;
    V4 rotation;
    V3 velocity, angular_velocity;
    bool asleep;
};

inline V3 vec(const json &j, const char *name, V3 fallback = {})
{
    return j.value(name, fallback);
}
inline V4 rotation_of(const json &j)
{
    return j.value("rotation", V4{0, 0, 0, 1});
}
inline std::string type_of(const json &body)
{
    return body.value("type", "dynamic");
}

// An adapter overloads this if its engine has more commands.
template <class Engine> void give_other(Engine &, const json &)
{
}

// And this if it makes more of a scene's contents. It returns the keys of the bodies.
template <class Engine> std::vector<Key> create_other(Engine &, const json &)
{
    return {};
}

// Engine supplies: Engine(scene, threads), create(body, position), join(joint, anchor), destroy(key),
// impulse(key, v), set_velocity(key, v), ready(), step(dt), state(key), report(out).
template <class Engine> int drive(int argc, char **argv)
{
    if (argc < 3 || std::string(argv[1]) != "run") {
        std::fprintf(stderr, "usage: %s run SCENE.json [--steps N] [--threads N] [--json]\n", argv[0]);
        return 2;
    }
    const json scene = json::parse(std::ifstream(argv[2]));
    int steps = scene.value("steps", 600), threads = 1;
    for (int i = 3; i + 1 < argc; ++i) {
        if (std::string(argv[i]) == "--steps") steps = std::atoi(argv[i + 1]);
        if (std::string(argv[i]) == "--threads") threads = std::atoi(argv[i + 1]);
    }
    const V3 origin = vec(scene, "origin");
    const auto placed = [&](V3 p) { return V3{p[0] + origin[0], p[1] + origin[1], p[2] + origin[2]}; };

    Engine engine(scene, threads);
    std::map<Key, bool> alive;
    const auto create = [&](const json &body) {
        engine.create(body, placed(vec(body, "position")));
        alive[body["key"]] = true;
    };
    for (const json &body : scene["bodies"]) create(body);
    for (Key key : create_other(engine, scene)) alive[key] = true;
    for (const json &joint : scene.value("joints", json::array())) engine.join(joint, placed(vec(joint, "anchor")));
    std::multimap<int, json> commands;
    for (const json &command : scene.value("commands", json::array())) commands.emplace(command["step"], command);
    engine.ready();

    const float dt = 1.0f / scene.value("rate", 60);
    const auto start = std::chrono::steady_clock::now();
    for (int step = 0; step < steps; ++step) {
        for (auto [it, end] = commands.equal_range(step); it != end; ++it) {
            const json &c = it->second;
            if (c["op"] == "create")
                create(c["body"]);
            else if (c["op"] == "destroy")
                engine.destroy(c["body"]), alive.erase(c["body"].get<Key>());
            else if (c["op"] == "impulse")
                engine.impulse(c["body"], vec(c, "value"));
            else if (c["op"] == "set_velocity")
                engine.set_velocity(c["body"], vec(c, "value"));
            else
                give_other(engine, c);
        }
        engine.step(dt);
    }
    const std::chrono::duration<double, std::milli> spent = std::chrono::steady_clock::now() - start;

    json out = {{"steps", steps}, {"step_ms", steps ? spent.count() / steps : 0.0}, {"bodies", json::array()}};
    for (const auto &entry : alive) {
        BodyState s = engine.state(entry.first);
        for (int axis = 0; axis < 3; ++axis) s.position[axis] -= origin[axis];
        out["bodies"].push_back({{"key", entry.first},
                                 {"position", s.position},
                                 {"rotation", s.rotation},
                                 {"velocity", s.velocity},
                                 {"angular_velocity", s.angular_velocity},
                                 {"asleep", s.asleep}});
    }
    engine.report(out);
    std::puts(out.dump().c_str());
    std::fflush(stdout);
    std::_Exit(0);
}
