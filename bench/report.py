"""Results as Markdown tables and an SVG chart, ready for docs/performance.md."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from scenes import Json
from targets import judged

STAGES = ("step", "broad_phase", "narrow_phase", "islands", "solve", "finish", "hash")
COLOURS = {"Lockstep": "#0072b2", "Box3D": "#e69f00", "Jolt": "#009e73", "PhysX": "#cc79a7"}


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (headings, *rows)]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])


def race_table(title: str, races: Json) -> str:
    engines = list(next(iter(races.values()))["step_ms"])
    rows = (
        [
            f"`{name}`",
            *(f"{race['step_ms'][engine]:.3g}" for engine in engines),
            f"{race['speed_up']['Lockstep']:.2f}x {race['fastest']}" if "fastest" in race else "",
        ]
        for name, race in races.items()
    )
    return table([title, *engines, "Against the fastest"], rows)


def quality_table(races: Json) -> str:
    engines = [engine for engine in COLOURS if engine in next(iter(races.values()))["quality"]]
    rows = (
        [f"`{name}` {figure}", *(f"{race['quality'][engine][figure]:.3g}" for engine in engines)]
        for name, race in races.items()
        for figure in race["quality"]["Lockstep"]
    )
    return table(["Quality, in metres or bodies", *engines], rows)


def stage_table(scenes: Json) -> str:
    rows = ([f"`{name}`", *(f"{figures[f'{stage}_ms']:.3f}" for stage in STAGES)] for name, figures in scenes.items())
    return table(["Milliseconds", *(stage.replace("_", " ").capitalize() for stage in STAGES)], rows)


def tables(results: Json) -> str:
    parts, found = results["parts"], []
    if "one-thread" in parts:
        found += [race_table("Milliseconds, one thread", parts["one-thread"]), quality_table(parts["one-thread"])]
    if "two-threads" in parts:
        found.append(race_table("Milliseconds, two threads", parts["two-threads"]))
    if "steps" in parts:
        found.append(stage_table(parts["steps"]))
    verdicts = {True: "Yes", False: "**No**", None: "Not compared"}
    rows = ([row.what, row.target, row.measured, verdicts[row.holds]] for row in judged(results))
    return "\n\n".join([*found, table(["What", "Target", "Measured", "Holds"], rows)])


def chart(races: Json) -> str:
    """A group of bars for each scene, each group to its own scale."""
    width, left, longest, line, gap = 720, 170, 460, 17, 14
    marks = ['<text x="16" y="26" font-weight="bold">Milliseconds a step on one thread: shorter is faster</text>']
    y = 44
    for name, race in races.items():
        times = {engine: race["step_ms"][engine] for engine in COLOURS if engine in race["step_ms"]}
        marks.append(f'<text x="16" y="{y + 11}" font-weight="bold">{name}</text>')
        for engine, spent in times.items():
            length = longest * spent / max(times.values())
            marks += [
                f'<text x="{left - 8}" y="{y + 11}" text-anchor="end">{engine}</text>',
                f'<rect x="{left}" y="{y}" width="{length:.1f}" height="{line - 3}" fill="{COLOURS[engine]}"/>',
                f'<text x="{left + length + 6:.1f}" y="{y + 11}">{spent:.3g}</text>',
            ]
            y += line
        y += gap
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{y}" viewBox="0 0 {width} {y}" role="img"'
        ' font-family="sans-serif" font-size="13" fill="#222">'
    )
    title = "<title>The time of a step in each engine, on six scenes</title>"
    return "\n".join([opening, title, f'<rect width="{width}" height="{y}" fill="#fff"/>', *marks, "</svg>\n"])
