"""Two hundred cars on a mesh, in Lockstep and in Jolt, with each way of casting a wheel."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from statistics import fmean, median

from programs import Programs
from scenes import Builder, Json

CASTS = ("ray", "sphere", "cylinder")
STEPS, STEPS_AN_INPUT = 600, 30
# In each second: a slalom under power, and a touch of the brakes.
STEERING = (0, 0.2, -0.2, -0.2, 0.2, 0.2, -0.2, -0.2, 0.2, 0)
BRAKING_SECOND = 6


def car(cast: str) -> Json:
    """Only what both engines can be given, and all of it."""
    wheel: Json = {"radius": 0.33, "width": 0.22, "inertia": 1.2, "travel": 0.25, "stiffness": 34000, "anti_roll": 1000}
    wheel |= {"bump_damping": 3000, "rebound_damping": 3000, "brake_torque": 600, "rolling_resistance": 0, "drive": 1}
    return {
        "cast": cast,
        "drag": 0,
        "steer_angle": 0.5,
        "steer_rate": 0,
        "steer_fade_speed": 0,
        "max_torque": 250,
        "torque_curve": [1] * 8,
        "idle_rpm": 1000,
        "max_rpm": 6000,
        "engine_inertia": 0.25,
        "engine_braking": 0,
        "gear_ratios": [2.7, 1.8, 1.3, 1],
        "final_drive": 3.4,
        "shift_down_rpm": 2000,
        "shift_up_rpm": 4500,
        "shift_time": 0.2,
        "each_wheel": wheel,
        "wheels": [{"position": [x, -0.1, z], "steers": z > 0} for z in (1.35, -1.35) for x in (0.82, -0.82)],
    }


def hills(x: float, z: float) -> float:
    return 0.6 * math.sin(x / 9) * math.cos(z / 7)


def cars(cast: str, scale: float) -> Json:
    b, count = Builder(steps=STEPS, sleep=False), max(round(200 * scale), 1)
    columns = math.ceil(math.sqrt(2 * count))
    width, length = 12 * columns + 80, 14 * math.ceil(count / columns) + 150
    b.grid_mesh(math.ceil(max(width, length) / 2), 2, hills)
    for i in range(count):
        x, z = 12 * (i % columns - columns / 2), 14 * (i // columns) + 10 - length / 2
        key = b.add({"box": [0.8, 0.27, 2], "density": 405}, [x, hills(x, z) + 0.8, z], vehicle=car(cast))
        for step in range(i % STEPS_AN_INPUT, STEPS, STEPS_AN_INPUT):
            pedal = {"brake": 0.5} if step // 60 == BRAKING_SECOND else {"throttle": 0.5}
            b.scene["commands"].append(
                {"step": step, "op": "drive", "body": key, "steer": STEERING[step // 60]} | pedal
            )
    return b.scene


def quality(scene: Json, result: Json) -> Json:
    """That they drove: how far and how fast, and how many end the right way up on their wheels."""
    starts = {body["key"]: body["position"] for body in scene["bodies"] if "vehicle" in body}
    ends = [body for body in result["bodies"] if body["key"] in starts]

    def is_on_wheels(body: Json) -> bool:
        (x, y, z), (i, _, k, _) = body["position"], body["rotation"]
        return bool(1 - 2 * (i * i + k * k) > 0.9 and 0.45 < y - hills(x, z) < 0.75)

    return {
        "metres": fmean(math.dist(body["position"], starts[body["key"]]) for body in ends),
        "speed": fmean(math.hypot(*body["velocity"]) for body in ends),
        "on wheels": sum(map(is_on_wheels, ends)) / len(ends),
    }


def race(programs: Programs, cast: str, runs: int) -> Json:
    """On one thread. The engines take turns."""
    scene, path = cars(cast, programs.scale), programs.scratch / "cars.json"
    path.write_text(json.dumps(scene))
    engines = {"Lockstep": programs.lockstep} | {name: at for name, at in programs.peers.items() if name == "Jolt"}
    rounds = [
        {name: programs.call(program, "run", path, "--json", "--threads", "1") for name, program in engines.items()}
        for _ in range(runs)
    ]
    return {
        name: {"step_ms": median(each[name]["step_ms"] for each in rounds)} | quality(scene, rounds[0][name])
        for name in engines
    }


def measure_vehicles(programs: Programs, runs: int) -> Json:
    return {cast: race(programs, cast, runs) for cast in CASTS}


def verdicts(races: Json) -> Iterator[tuple[str, str, str, bool | None]]:
    for cast, engines in races.items():
        measured = "; ".join(
            f"{name} {each['step_ms']:.3g} ms, {each['metres']:.0f} m, {each['speed']:.1f} m/s,"
            f" {each['on wheels']:.0%} on wheels"
            for name, each in engines.items()
        )
        what, target = f"200 cars on {cast} casts", "faster than Jolt, and both drive"
        if "Jolt" not in engines:
            yield what, target, measured, None
            continue
        ratio = engines["Jolt"]["step_ms"] / engines["Lockstep"]["step_ms"]
        drove = all(each["metres"] > 30 and each["on wheels"] >= 0.98 for each in engines.values())
        yield what, target, f"{ratio:.2f}x: {measured}", ratio > 1 and drove
