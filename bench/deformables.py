"""Cloth and soft bodies beside Jolt's. peers/deformables.cpp runs both engines, and finds equal stretch."""

from __future__ import annotations

from collections.abc import Iterator

from programs import Programs
from scenes import Json


def measure_deformables(programs: Programs, race: str, runs: int) -> Json:
    """Nothing, if Jolt is not installed."""
    if "Jolt" not in programs.peers:
        return {}
    return programs.call(programs.peers["Jolt"].with_name("deformables"), race, str(programs.scale), str(runs))


def verdicts(what: str, races: Json) -> Iterator[tuple[str, str, str, bool | None]]:
    target = "2x Jolt, with no more stretch"
    if not races:
        yield what, target, "needs Jolt", None
    for name, engines in races.items():
        ours, theirs = engines["Lockstep"], engines["Jolt"]
        measured = "; ".join(
            f"{engine} {each['step_ms']:.3g} ms, {each['substeps']} substeps, {each['stretch']:.2%} stretch"
            for engine, each in (("Lockstep", ours), ("Jolt", theirs))
        )
        if "full_ms" in ours:
            measured += f"; with air and self-collision {ours['full_ms']:.3g} ms"
        ratio = theirs["step_ms"] / ours["step_ms"]
        yield name, target, f"{ratio:.2f}x: {measured}", ratio >= 2 and ours["stretch"] <= theirs["stretch"]
