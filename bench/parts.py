"""Takes the measurements. Each part returns plain figures; targets.py judges them."""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Callable
from statistics import fmean, median

from deformables import measure_deformables
from programs import Programs
from ragdolls import measure_ragdolls
from scenes import BENCHMARKS, Json
from vehicles import measure_vehicles

LARGE_SCENES = [name for name in BENCHMARKS if name != "arena"]
NARROW_BACKENDS = ("avx2", "sse2")
# After the first round, only the engines that came this near to the fastest are run again.
CONTENDER_MARGIN = 1.2


def say(what: str) -> None:
    print(f"  {what}", file=sys.stderr, flush=True)


def quality(name: str, scene: Json, result: Json) -> Json:
    """What a faster but sloppier solver would lose, in metres and in bodies that fell out of the world."""
    start = {b["key"]: b["position"] for b in scene["bodies"] if b.get("type") != "static"}
    end = {b["key"]: b["position"] for b in result["bodies"]}
    if name in ("pyramids", "monument"):
        return {"drift": max(math.dist(p, end[k]) for k, p in start.items())}
    if name == "net":
        return {"stretch": max(math.dist(*(end[k] for k in j["bodies"])) for j in scene["joints"]) - 1}
    lost = sum(end[k][1] < -2 for k in start)
    return {"mean height": fmean(end[k][1] for k in start), "lost": lost} if name == "pile" else {"lost": lost}


def race(programs: Programs, name: str, threads: int, backends: list[str], runs: int) -> Json:
    """The engines take turns. A speed-up is the median, over the rounds, against the fastest other one."""
    say(f"{name} on {threads} thread{'s' * (threads > 1)}")
    scene = json.loads(programs.scene_file(name).read_text())
    ours: dict[str, list[str]] = {"Lockstep": []}
    ours |= {f"Lockstep {backend}": ["--backend", backend] for backend in backends}
    times: dict[str, list[float]] = {engine: [] for engine in [*ours, *programs.peers]}
    qualities: Json = {}
    contenders = list(programs.peers)
    for _ in range(runs):
        for engine in [*ours, *contenders]:
            program = programs.peers.get(engine, programs.lockstep)
            result = programs.run(program, name, "--threads", str(threads), *ours.get(engine, []))
            times[engine].append(result["step_ms"])
            qualities.setdefault(engine, quality(name, scene, result))
        best = min((times[peer][0] for peer in contenders), default=0)
        contenders = [peer for peer in contenders if times[peer][0] <= CONTENDER_MARGIN * best]
    raced: Json = {"step_ms": {engine: median(spent) for engine, spent in times.items()}, "quality": qualities}
    if contenders:
        raced["fastest"] = fastest = min(contenders, key=lambda peer: median(times[peer]))
        raced["speed_up"] = {
            engine: median(theirs / own for theirs, own in zip(times[fastest], times[engine], strict=True))
            for engine in ours
        }
    return raced


def one_thread(programs: Programs, runs: int) -> Json:
    backends = [backend for backend in NARROW_BACKENDS if programs.has_backend(backend)]
    return {name: race(programs, name, 1, backends, runs) for name in BENCHMARKS}


def two_threads(programs: Programs, runs: int) -> Json:
    return {name: race(programs, name, 2, [], runs) for name in BENCHMARKS}


def medians(results: list[Json]) -> Json:
    return {
        key: medians([result[key] for result in results])
        if isinstance(value, dict)
        else median(result[key] for result in results)
        for key, value in results[0].items()
    }


def repeated(programs: Programs, part: str, scene: str, runs: int) -> Json:
    say(f"{part} of {scene}")
    return medians([programs.measure(part, scene) for _ in range(runs)])


def steps(programs: Programs, runs: int) -> Json:
    """Every run does the same work, so a step's least time is the one with the least of the machine's noise in it."""
    figures: Json = {}
    for name in BENCHMARKS:
        say(f"steps of {name}")
        results = [programs.measure("steps", name) for _ in range(runs)]
        each = [min(times) for times in zip(*(result.pop("each_step_ms") for result in results), strict=True)]
        figures[name] = medians(results) | {"slowest_over_median": max(each[1:]) / median(each)}
    return figures


def scale(programs: Programs, _runs: int) -> Json:
    """The small scene is run before and after the large one."""
    figures: Json = {}
    for name in BENCHMARKS:
        say(f"{name} at ten times its size")
        results = [programs.measure("steps", name, times) for times in (1, 10, 1)]
        for result in results:
            del result["each_step_ms"]
        figures[name] = {"small": medians(results[::2]), "large": results[1]}
    return figures


def beside_jolt(programs: Programs, part: str, scene: str) -> Json:
    """Lockstep is run before and after Jolt, whose adapter reports the same figures."""
    say(f"{part} of {scene}")
    before = programs.measure(part, scene)
    if "Jolt" not in programs.peers:
        return {"Lockstep": before}
    jolt = programs.run(programs.peers["Jolt"], scene)
    return {"Lockstep": medians([before, programs.measure(part, scene)]), "Jolt": {key: jolt[key] for key in before}}


PARTS: dict[str, Callable[[Programs, int], Json]] = {
    "one-thread": one_thread,
    "two-threads": two_threads,
    "steps": steps,
    "recording": lambda programs, runs: repeated(programs, "recording", "arena", runs),
    "snapshots": lambda programs, _: {name: beside_jolt(programs, "snapshots", name) for name in ("arena", "pyramids")},
    "resimulation": lambda programs, runs: repeated(programs, "resimulation", "arena", runs),
    "idle": lambda programs, _: repeated(programs, "idle", "arena", 1),
    "scale": scale,
    "queries": lambda programs, _: {name: beside_jolt(programs, "queries", name) for name in ("terrain", "pile")},
    "streaming": lambda programs, runs: repeated(programs, "streaming", "arena", runs),
    "vehicles": measure_vehicles,
    "ragdolls": measure_ragdolls,
    "fluid": lambda programs, _: repeated(programs, "fluid", "arena", 1),  # it builds its own tanks
    "cloth": lambda programs, runs: measure_deformables(programs, "cloth", runs),
    "soft-bodies": lambda programs, runs: measure_deformables(programs, "soft-bodies", runs),
    "serial": lambda programs, _: {name: repeated(programs, "serial", name, 1) for name in LARGE_SCENES},
}
