"""Checks the test files and samples of github.com/eoineoineoin/glTF_Physics against their READMEs and against physics.

Usage: published_files.py PROGRAM FOLDER
"""

import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

GRAVITY = 9.81
Vector = Sequence[float]
Body = dict[str, Any]
# What should hold, in words, and whether it does.
Claims = Iterator[tuple[str, bool]]


@dataclass
class File:
    program: str
    path: Path

    def run(self, *arguments: str) -> str:
        return subprocess.run([self.program, *arguments], check=True, capture_output=True, text=True).stdout

    def result(self, seconds: float) -> Any:
        return json.loads(self.run("run", str(self.path), "--json", "--events", f"--steps={round(60 * seconds)}"))

    def at(self, seconds: float) -> dict[int | str, Body]:
        """The bodies, by their nodes' numbers and by name."""
        bodies = self.result(seconds)["bodies"]
        return {body["key"] - 1: body for body in bodies} | {body["name"]: body for body in bodies if "name" in body}

    def path_of(self, node: int | str, seconds: float) -> list[Body]:
        return [self.at(seconds * i / 12)[node] for i in range(1, 13)]


def near(a: Vector, b: Vector, tolerance: float = 0.01) -> bool:
    return math.dist(a, b) <= tolerance


def height(body: Body) -> float:
    return float(body["position"][1])


def point_of(body: Body, local: Vector) -> Vector:
    def cross(a: Vector, b: Vector) -> Vector:
        return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]

    *axis, w = body["rotation"]
    once = cross(axis, local)
    twice = cross(axis, once)
    return [body["position"][i] + local[i] + 2 * (w * once[i] + twice[i]) for i in range(3)]


def unturned(body: Body) -> bool:
    return near(body["rotation"][:3], [0, 0, 0])


def collider_types(file: File, number: int) -> Claims:
    # Some rest with their origins in the plane itself. In 10 and 11 the README cannot hold: the static box has its top
    # at -0.5, and the pyramid that lands on it has its origin in its base.
    lowest = -0.5 if number in (10, 11) else 0
    for seconds in (1, 2, 10):
        moving = list(file.at(seconds).values())[1]
        yield f"after {seconds} s it has fallen, and is held above y = {lowest}", lowest - 0.001 < height(moving) < 2.9


def filters(file: File, number: int) -> Claims:
    bodies = file.at(3)
    if number < 2:
        low, high = sorted([height(bodies[0]), height(bodies[1])])
        yield "one rests on the floor", abs(high - 1) < 0.01
        yield "the other falls through", abs(low - (5 - GRAVITY * 4.5)) < 0.2
    else:
        yield (
            "one stands on its lower cube, and the other hangs by its upper",
            near(sorted([height(bodies[0]), height(bodies[3])]), [-0.5, 1.5]),
        )


def materials(file: File, number: int) -> Claims:
    impact = math.sqrt(2 * 4 / GRAVITY)
    if number < 2:
        for node, restitution in enumerate([(0.5, 1.0), (0.0, 0.5)][number]):
            top = height(file.at(impact * (1 + restitution) + 0.02)[node]) - 1
            yield f"ball {node} bounces to e^2 of its drop", abs(top - 4 * restitution**2) < 0.15
    else:
        # The slope is 45 degrees, and has the default friction of 0.6.
        bodies, speed = file.at(1), GRAVITY * math.sqrt(0.5) * (1 - 0.3)
        yield "the slippery one gains g (sin - mu cos)", abs(math.hypot(*bodies[0]["velocity"]) - speed) < 0.1
        yield "the rough one stays", near(bodies[1]["position"], file.at(0)[1]["position"])


def motions(file: File, number: int) -> Claims:
    bodies = file.at(2)
    if number < 5:
        body = next(iter(bodies.values()))
        yield "it keeps its velocity, given in its own axes", near(body["position"], [2 * (number in (1, 3)), 0, 0])
        yield "it keeps its spin, likewise", near(body["angular_velocity"], [number in (2, 4), 0, 0])
    elif number == 5:
        yield "neither gravity nor the overlap moves it", bodies[1]["position"] == [0, 0.5, 0]
    elif number == 6:
        for node, mass in enumerate([1, 100]):
            momentum = mass * bodies[node]["velocity"][0] + bodies[node + 2]["velocity"][0]
            yield f"{mass} kg keeps its momentum", abs(momentum / (5 * mass) - 1) < 0.001
            yield "and carries 1 kg along", abs(bodies[node + 2]["velocity"][0] - 5 * mass / (mass + 1)) < 0.15
    else:
        yield "it rests on a corner and does not tip", near(bodies[1]["position"], [-0.75, 1, -0.75])
        yield "it has not turned", unturned(bodies[1])


def joints(file: File, number: int) -> Claims:
    path = file.path_of(3, 3)
    places = [body["position"] for body in path]
    if number == 0:
        yield "it stays as it is", all(near(b["position"], [0, -1, 0]) and unturned(b) for b in path)
    elif number <= 4:
        yield "its corner is held", all(near(point_of(b, [0.5] * 3), [0.5, -0.5, 0.5]) for b in path)
        turning = [max(abs(b["rotation"][i]) for b in path) > 0.05 for i in range(3)]
        expected = [[True, turning[1], True], [True, False, False], [False, False, True], [False, False, True]]
        yield "it swings about its free axes alone", turning == expected[number - 1]
    elif number <= 6:
        yield "it stays on its line", all(abs(x + y) < 0.01 and abs(z) < 0.01 for x, y, z in places)
        end = math.sqrt(0.5) * (1 if number == 6 else -2)
        yield "it stops on the other cube, or passes through to its limit", near(places[-1], [-end, end, 0])
    elif number == 7:
        lengths = [math.dist(point_of(b, [0.5] * 3), [0, -0.5, 0]) for b in path]
        yield "it falls until its tether is taut", abs(max(lengths) - 1) < 0.01
    elif number <= 9:
        yield "it stays on its axle", all(near(place, [1, 0, 0]) for place in places)
        if number == 8:
            lowest = min(point_of(b, [0, 0, 0.25])[1] for b in path)
            yield "its centre of mass swings below the axle", lowest < -0.2
        else:
            spins = [[math.pi / 2 * (1 - math.exp(-(i + 1) / 4)), 0, 0] for i in range(12)]
            yield (
                "its spin nears the target at the damper's rate",
                all(near(b["angular_velocity"], spin) for b, spin in zip(path, spins, strict=True)),
            )
    else:
        yield "it hangs g / k below its target", near(file.at(15)[3]["position"], [0, 2 - GRAVITY / 100, 0])


def samples(file: File, _: int) -> Claims:
    bodies = file.at(5)
    if file.path.stem == "Filtering":
        for name, rest in [("DynamicBlue", 0.652), ("DynamicGreen", 3.204), ("DynamicGreen.001", 0.652)]:
            yield f"{name} is stopped by its own colour or the ground", abs(height(bodies[name]) - rest) < 0.01
        yield "the compound hangs by its green part", abs(height(bodies["DynamicCompound"]) - 1.943) < 0.01
    elif file.path.stem == "Triggers":
        events = [(event["type"], event["bodies"][0]) for event in file.result(3)["events"]]
        keys = [bodies[name]["key"] for name in ("ChildA", "ChildB", "Standalone")]
        yield "the cube enters and leaves each", events == [(f"sensor_{t}", k) for t in ("enter", "exit") for k in keys]
        yield "it lands on the floor", bodies["Cube"]["asleep"] and 0 < height(bodies["Cube"]) < 0.2
    elif file.path.stem == "ShapeTypes":
        yield (
            "all nine are held up by the mesh",
            sum(height(body) > 0 for name, body in file.at(1.5).items() if str(name).startswith("Dynamic")) == 9,
        )
    else:
        yield "everything still hangs", all(1 < height(body) < 5 for body in bodies.values())
        yield "the fixed joint holds", near(bodies["Cube.011"]["position"], [0.25, 2.3, 0])
        yield "the hinges keep their plane", abs(bodies["Cube.004"]["position"][2]) < 0.01
        reach = max(math.dist(b["position"], [-1.752, 3, 0.322]) for b in file.path_of("Cube.007", 4))
        yield "the slider reaches its limit and no farther", abs(reach - 0.5) < 0.01
        yield "the motor reaches its speed", near(file.at(10)["Cube.017"]["angular_velocity"], [0, 0, -1.57], 0.08)
        mean = sum(height(b) for b in file.path_of("Cube.019", 2 * math.pi / math.sqrt(10))) / 12
        yield "the piston swings about m g / k below its target", abs(mean - (3.47 + 1.2 - GRAVITY / 10)) < 0.02


def records_and_verifies(file: File) -> Claims:
    with tempfile.TemporaryDirectory() as folder:
        replay = f"{folder}/run.lsr"
        file.run("run", str(file.path), "--steps=240", "-o", replay)
        verified = subprocess.run(
            [file.program, "verify", "--backend=scalar", replay], capture_output=True, check=False
        )
        yield "its replay verifies", verified.returncode == 0


GROUPS: dict[str, tuple[int, Callable[[File, int], Claims]]] = {
    "RigidBodies_ColliderTypeMatrix": (36, collider_types),
    "RigidBodies_CollisionFilter": (4, filters),
    "RigidBodies_Joint": (11, joints),
    "RigidBodies_Materials": (3, materials),
    "RigidBodies_MotionProperties": (8, motions),
    "samples": (4, samples),
}


def main(program: str, folder: str) -> int:
    failures = total = 0
    for group, (count, check) in GROUPS.items():
        paths = sorted(Path(folder, group).glob("*.gl*"))
        if len(paths) != count:
            sys.exit(f"{folder}/{group} has {len(paths)} files, and should have {count}")
        for number, path in enumerate(paths):
            file = File(program, path)
            try:
                claims = [*check(file, number), *records_and_verifies(file)]
            except subprocess.CalledProcessError as error:
                claims = [(f"it runs ({error.stderr.strip()})", False)]
            total += len(claims)
            for claim in (claim for claim, holds in claims if not holds):
                print(f"{path.name}: it is not so that {claim}")
                failures += 1
    print(f"glTF: {total - failures} of {total} claims hold")
    return 1 if failures else 0


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))
