"""The project's targets for speed, and whether a set of results meets them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from statistics import geometric_mean
from typing import NamedTuple

from deformables import verdicts as deformable_verdicts
from ragdolls import verdicts as ragdoll_verdicts
from scenes import Json
from vehicles import verdicts

# For the usual seed and size. With others, Box3D's figures from the same run set the limits.
QUALITY_LIMITS: dict[str, dict[str, tuple[float, float]]] = {
    "pyramids": {"drift": (0, 0.01)},
    "monument": {"drift": (0, 0.065)},
    "pile": {"mean height": (1.72, 1.85)},
    "net": {"stretch": (-1, 0.036)},
}


class Row(NamedTuple):
    what: str
    target: str
    measured: str
    holds: bool | None  # None if what it would be compared with is missing


def listed(figures: dict[str, float], form: str) -> str:
    return ", ".join(f"{name} {form.format(value)}" for name, value in figures.items())


def all_under(what: str, figures: dict[str, float], limit: float, form: str, note: str = "") -> Row:
    return Row(what, f"under {form.format(limit)}", listed(figures, form) + note, max(figures.values()) < limit)


def speed_up(what: str, races: Json, engine: str, mean: float, least: float = 0) -> Row:
    target = f"mean {mean}x" + (f", none under {least}x" if least else "")
    if any(engine not in race.get("speed_up", {}) for race in races.values()):
        return Row(what, target, "needs another engine, and this back end", None)
    ratios = [race["speed_up"][engine] for race in races.values()]
    measured = f"mean {geometric_mean(ratios):.2f}x, least {min(ratios):.2f}x"
    return Row(what, target, measured, geometric_mean(ratios) >= mean and min(ratios) >= least)


def quality(races: Json, usual: bool) -> Row:
    target = "within the limits" if usual else "within a tenth of Box3D's"
    if not usual and any("Box3D" not in race["quality"] for race in races.values()):
        return Row("Quality", target, "needs Box3D", None)
    missed = []
    for name, race in races.items():
        for figure, value in race["quality"]["Lockstep"].items():
            if usual:
                low, high = QUALITY_LIMITS.get(name, {}).get(figure, (0, 0))
            else:
                theirs = race["quality"]["Box3D"][figure]
                low, high = 0.9 * theirs if figure == "mean height" else -1, 1.1 * theirs
            if not low <= value <= high:
                missed.append(f"{name} {figure} {value:.3g}")
    return Row("Quality", target, ", ".join(missed) or "all six", not missed)


def one_thread(races: Json) -> Iterator[Row]:
    yield speed_up("Six scenes, one thread, against the fastest other engine", races, "Lockstep", 3, 2)
    yield speed_up("The same with AVX2 alone", races, "Lockstep avx2", 2.5)
    yield speed_up("The same with SSE2 alone", races, "Lockstep sse2", 1.3)


def two_threads(races: Json) -> Iterator[Row]:
    yield speed_up("Six scenes, two threads", races, "Lockstep", 3)


def steps(scenes: Json) -> Iterator[Row]:
    shares = {name: figures["hash_ms"] / figures["step_ms"] for name, figures in scenes.items()}
    yield all_under("State hash, share of a step", shares, 0.1, "{:.1%}")
    slowest = {"pile": scenes["pile"]["slowest_over_median"]}
    yield all_under("Slowest step after the first, over the median", slowest, 3, "{:.2f}")
    counts = {name: figures["steady_allocations"] for name, figures in scenes.items()}
    yield Row(
        "Allocations in the last quarter of the steps", "none", listed(counts, "{:.0f}"), not any(counts.values())
    )


def recording(figures: Json) -> Iterator[Row]:
    yield all_under("Recording to a file, for each step", {"arena": 1000 * figures["recording_ms"]}, 20, "{:.1f} µs")


def snapshots(scenes: Json) -> Iterator[Row]:
    for name, engines in scenes.items():
        spent = {engine: figures["save_ms"] + figures["restore_ms"] for engine, figures in engines.items()}
        share = spent["Lockstep"] / spent["Jolt"] if "Jolt" in spent else None
        measured = (f"{share:.2f}: " if share else "") + listed(spent, "{:.3g} ms")
        yield Row(f"Save plus restore, `{name}`", "0.25 of Jolt's time", measured, share <= 0.25 if share else None)


def resimulation(figures: Json) -> Iterator[Row]:
    yield all_under("Restore and eight saved steps, over eight plain", {"arena": figures["ratio"]}, 1.25, "{:.2f}")


def idle(cases: Json) -> Iterator[Row]:
    titles = {"together": "`arena` beside 150,000 idle bodies, over alone", "scattered": "The same, mixed in memory"}
    for case, title in titles.items():
        yield all_under(title, {call: ratio for call, ratio in cases[case].items() if call != "sum"}, 1.5, "{:.2f}")


def scale(scenes: Json) -> Iterator[Row]:
    def for_each_body(figures: Json, key: str = "step_ms") -> float:
        return float(figures[key] / figures["bodies"])

    ratios = {name: for_each_body(sizes["large"]) / for_each_body(sizes["small"]) for name, sizes in scenes.items()}
    yield all_under("Time for each body at scale 10, over scale 1", ratios, 1.3, "{:.2f}")
    small, large = scenes["pyramids"]["small"], scenes["pyramids"]["large"]
    memory = {"pyramids": for_each_body(large, "steady_bytes")}
    note = (
        f"; {for_each_body(large, 'peak_bytes'):.0f} B in the first step,"
        f" and {for_each_body(small, 'steady_bytes'):.0f} B at scale 1"
    )
    yield all_under("Memory for each body at scale 10", memory, 2048, "{:.0f} B", note)


def queries(scenes: Json) -> Iterator[Row]:
    for kind, what in (("rays", "100,000 ray casts"), ("sweeps", "10,000 sweeps")):
        if any("Jolt" not in engines for engines in scenes.values()):
            times = {name: engines["Lockstep"][kind]["ms"] for name, engines in scenes.items()}
            yield Row(what, "1.5x Jolt", listed(times, "{:.1f} ms"), None)
        else:
            ratios = {name: each["Jolt"][kind]["ms"] / each["Lockstep"][kind]["ms"] for name, each in scenes.items()}
            yield Row(what, "1.5x Jolt", listed(ratios, "{:.2f}x"), min(ratios.values()) >= 1.5)


def streaming(figures: Json) -> Iterator[Row]:
    reserved, unreserved = (figures[f"{kind}_ms"] / figures["step_ms"] for kind in ("reserved", "unreserved"))
    what, note = "Adding 5,000 prepared static bodies to `arena`", f"; {unreserved:.1f} steps if the world must grow"
    yield all_under(what, {"into reserved room": reserved}, 10, "{:.1f} steps", note)


def serial(scenes: Json) -> Iterator[Row]:
    shares = {name: figures["serial_ms"] / figures["step_ms"] for name, figures in scenes.items()}
    yield all_under("Serial share of a step", shares, 0.05, "{:.1%}")


def vehicles(races: Json) -> Iterator[Row]:
    yield from (Row(*verdict) for verdict in verdicts(races))


def ragdolls(results: Json) -> Iterator[Row]:
    yield from (Row(*verdict) for verdict in ragdoll_verdicts(results))


def fluid(figures: Json) -> Iterator[Row]:
    gain, growth = figures["scalar_ns"] / figures["vector_ns"], figures["large_ns"] / figures["vector_ns"]
    times = f"{figures['vector_ns']:.0f} ns a particle against {figures['scalar_ns']:.0f}"
    yield Row("Fluid, vector code against scalar", "3x", f"{gain:.2f}x: {times}", gain >= 3)
    yield Row("Fluid, a particle of 500,000 against one of 50,000", "under 1.3x", f"{growth:.2f}x", growth < 1.3)


def soft_bodies(races: Json) -> Iterator[Row]:
    yield from (Row(*verdict) for verdict in deformable_verdicts("Soft bodies", races))


def cloth(races: Json) -> Iterator[Row]:
    yield from (Row(*verdict) for verdict in deformable_verdicts("Cloth", races))


JUDGES: dict[str, Callable[[Json], Iterator[Row]]] = {
    judge.__name__.replace("_", "-"): judge
    for judge in (
        one_thread, two_threads, steps, recording, snapshots, resimulation, idle, scale, queries, streaming, serial,
        vehicles, ragdolls, fluid, cloth, soft_bodies,
    )
}  # fmt: skip


def judged(results: Json) -> list[Row]:
    parts = results["parts"]
    rows = [row for name, judge in JUDGES.items() if name in parts for row in judge(parts[name])]
    if "one-thread" in parts:
        rows.insert(0, quality(parts["one-thread"], results["scale"] == 1 and results["seed"] == 1))
    return rows
