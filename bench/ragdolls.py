"""Three hundred ragdolls in heaps on a mesh: in Jolt, and in Lockstep both jointed and articulated."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import NamedTuple

from programs import Programs
from scenes import Builder, Json

STEPS, STEPS_TO_LANDING, DOLLS_A_HEAP = 300, 75, 4
# Jolt is given the first. The second gives up some of the default's tightness.
KINDS: dict[str, Json] = {"jointed": {}, "4-substep jointed": {"substeps": 4}, "articulated": {"kind": "articulated"}}
X, Y, Z = range(3)
Numbers = Sequence[float]


class Bone(NamedTuple):
    """The humanoid preset, in metres and degrees. A hinge has no cone."""

    parent: int | None
    joint: Numbers
    center: Numbers
    share: float
    along: int
    capsule: Numbers
    twist_axis: int = Y
    twist: Numbers = (0, 0)
    cone: float = 0
    tilt: tuple[int, float] = (X, 0)


def humanoid() -> list[Bone]:
    bones = [
        Bone(None, (0, 0.96, 0), (0, 0.96, 0), 0.14, X, (0.1, 0.06)),
        Bone(0, (0, 1.06, 0), (0, 1.15, 0), 0.13, X, (0.1, 0.05), Y, (-20, 20), 25, (X, 10)),
        Bone(1, (0, 1.25, 0), (0, 1.38, 0), 0.19, X, (0.12, 0.06), Y, (-20, 20), 25, (X, 10)),
        Bone(2, (0, 1.53, 0), (0, 1.67, 0), 0.08, Y, (0.1, 0.03), Y, (-60, 60), 40, (X, 5)),
    ]
    for s in (1, -1):
        arm, elbow = len(bones), sorted((-135 * s, 0))
        bones += [
            Bone(2, (0.22 * s, 1.44, 0), (0.36 * s, 1.44, 0), 0.03, X, (0.055, 0.1), X, (-60, 60), 80, (Y, -25 * s)),
            Bone(arm, (0.5 * s, 1.44, 0), (0.68 * s, 1.44, 0), 0.025, X, (0.05, 0.14), Y, elbow),
        ]
    for x in (0.1, -0.1):
        thigh = len(bones)
        bones += [
            Bone(0, (x, 0.91, 0), (x, 0.7, 0), 0.105, Y, (0.075, 0.13), Y, (-30, 30), 60, (X, -40)),
            Bone(thigh, (x, 0.5, 0), (x, 0.3, 0), 0.05, Y, (0.06, 0.14), X, (0, 135)),
            Bone(thigh + 1, (x, 0.1, 0), (x, 0.05, 0.05), 0.02, Z, (0.05, 0.07), X, (-20, 40)),
        ]
    return bones


def turn(axis: int, degrees: float) -> list[float]:
    half = math.radians(degrees) / 2
    return [math.sin(half) * (axis == i) for i in range(3)] + [math.cos(half)]


def times(a: Numbers, b: Numbers) -> list[float]:
    cross = [a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3] for i in range(3)]
    vector = [a[3] * b[i] + b[3] * a[i] + cross[i] for i in range(3)]
    return [*vector, a[3] * b[3] - sum(a[i] * b[i] for i in range(3))]


def inverse(q: Numbers) -> list[float]:
    return [-q[0], -q[1], -q[2], q[3]]


def rotated(q: Numbers, v: Numbers) -> list[float]:
    return times(times(q, [*v, 0]), inverse(q))[:3]


def minus(a: Numbers, b: Numbers) -> list[float]:
    return [x - y for x, y in zip(a, b, strict=True)]


def described(bone: Bone) -> Json:
    """With every field that the adapter reads."""
    lying = turn(Z if bone.along == X else X, 0 if bone.along == Y else 90)
    shape = {"capsule": bone.capsule, "position": minus(bone.center, bone.joint), "rotation": lying}
    own: Json = {"position": bone.joint, "mass": 75 * bone.share, "shape": shape}
    if bone.parent is None:
        return own
    own |= {"parent": bone.parent, "axes": turn(Z, 90 * (bone.twist_axis == Y)), "tilt": turn(*bone.tilt)}
    own |= {"twist": [math.radians(angle) for angle in bone.twist], "friction": 0.25 * 1.8 * own["mass"]}
    return own | ({"joint": "ball", "cone": math.radians(bone.cone)} if bone.cone else {"joint": "hinge"})


def hills(x: float, z: float) -> float:
    return 0.8 * math.sin(x / 3) * math.cos(z / 2.5)


def heaps(kind: str, scale: float, seed: int) -> Json:
    b, count = Builder(seed, steps=STEPS, sleep=False), max(round(300 * scale), 1)
    side, bones = math.ceil(math.sqrt(count / DOLLS_A_HEAP)), [described(bone) for bone in humanoid()]
    b.grid_mesh(4 * side + 16, 1, hills)
    b.scene["ragdolls"] = []
    for i in range(count):
        heap, layer = divmod(i, DOLLS_A_HEAP)
        x, z = 4 * (heap % side - side / 2), 4 * (heap // side - side / 2)
        heading, lean = b.random.uniform(0, 360), b.random.choice((-1, 1)) * b.random.uniform(80, 100)
        rotation = times(turn(Y, heading), turn(X, lean))
        position = minus((x, hills(x, z) + 1 + 0.7 * layer, z), rotated(rotation, (0, 1, 0)))
        doll = {"key": i + 1, "position": position, "rotation": rotation, "angular_damping": 0.5}
        b.scene["ragdolls"].append(doll | KINDS[kind] | {"bones": bones})
    return b.scene


def faults(bone: Json, rest_of_parent: Numbers, parent: Json, own: Json) -> tuple[float, float]:
    """How far apart the joint's anchors are, and how many degrees it is beyond its limits."""
    arm = rotated(parent["rotation"], minus(bone["position"], rest_of_parent))
    frame = times(parent["rotation"], times(bone["tilt"], bone["axes"]))
    x, y, z, w = times(inverse(frame), times(own["rotation"], bone["axes"]))
    twist, swing = 2 * math.atan2(math.copysign(1, w) * x, abs(w)), 2 * math.atan2(math.hypot(y, z), math.hypot(x, w))
    excess = max(0, bone["twist"][0] - twist, twist - bone["twist"][1], swing - bone.get("cone", 0))
    return math.dist(minus(own["position"], parent["position"]), arm), math.degrees(excess)


def quality(scene: Json, result: Json) -> Json:
    """Means over the ragdolls of each one's worst joint. Bones come last, by ragdoll and then by number."""
    bones = scene["ragdolls"][0]["bones"]
    bodies = result["bodies"][len(scene["bodies"]) :]
    dolls = [bodies[first : first + len(bones)] for first in range(0, len(bodies), len(bones))]
    joints = [
        [faults(b, bones[b["parent"]]["position"], doll[b["parent"]], doll[i]) for i, b in enumerate(bones) if i]
        for doll in dolls
    ]
    heights = [body["position"][1] - hills(body["position"][0], body["position"][2]) for body in bodies]
    return {
        "gap_mm": 1000 * fmean(max(gap for gap, _ in doll) for doll in joints),
        "degrees": fmean(max(excess for _, excess in doll) for doll in joints),
        "on the ground": fmean(-0.1 < height < 1.5 for height in heights),
    }


def measure_ragdolls(programs: Programs, runs: int) -> Json:
    """On one thread. The engines take turns."""
    entrants = {kind: (programs.lockstep, kind) for kind in KINDS}
    entrants |= {name: (program, "jointed") for name, program in programs.peers.items() if name == "Jolt"}
    scenes = {kind: heaps(kind, programs.scale, programs.seed) for _, kind in entrants.values()}
    for kind, scene in scenes.items():
        (programs.scratch / f"{kind}.json").write_text(json.dumps(scene))

    def run_all(steps: int) -> Json:
        options = ("--json", "--threads", "1", "--steps", str(steps))
        return {name: programs.call(at, "run", f"{kind}.json", *options) for name, (at, kind) in entrants.items()}

    landing, rounds = run_all(STEPS_TO_LANDING), [run_all(STEPS) for _ in range(runs)]
    return {
        name: {
            "step_ms": median(each[name]["step_ms"] for each in rounds),
            "landing": quality(scenes[kind], landing[name]),
            "end": quality(scenes[kind], rounds[0][name]),
        }
        for name, (_, kind) in entrants.items()
    }


def summary(name: str, figures: Json) -> str:
    states = ", ".join(
        f"{figures[moment]['gap_mm']:.1f} mm and {figures[moment]['degrees']:.1f}° {words}"
        for moment, words in (("landing", "on landing"), ("end", "at the end"))
    )
    return f"{name} {figures['step_ms']:.3g} ms, joints off by {states}"


def is_as_good(ours: Json, theirs: Json) -> bool:
    tight = all(ours[when][key] <= theirs[when][key] for when in ("landing", "end") for key in ("gap_mm", "degrees"))
    return tight and all(each["end"]["on the ground"] >= 0.99 for each in (ours, theirs))


def verdicts(results: Json) -> Iterator[tuple[str, str, str, bool | None]]:
    """Only the default is judged. Jolt has no articulations."""
    jolt = results.get("Jolt")
    for kind in KINDS:
        what, ours, judged = f"300 {kind} ragdolls", results[kind], kind == "jointed"
        target = "faster than Jolt, with joints as tight" if judged else "none"
        if not jolt:
            yield what, target, summary("Lockstep", ours), None
            continue
        ratio = jolt["step_ms"] / ours["step_ms"]
        measured = f"{ratio:.2f}x: {summary('Lockstep', ours)}; {summary('Jolt', jolt)}"
        yield what, target, measured, (ratio > 1 and is_as_good(ours, jolt) if judged else None)
