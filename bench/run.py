#!/usr/bin/env python3
"""Measures Lockstep against its targets for speed, and against whichever other engines the build has adapters for.

Prints the tables, and writes results.json and the chart speed.svg. The status is 1 if a target is missed.
"""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

from parts import PARTS
from programs import Programs
from report import chart, tables
from scenes import Json
from targets import judged

ROOT = Path(__file__).resolve().parent.parent


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--build", type=Path, default=ROOT / "build" / "release", help="default: build/release")
    parser.add_argument("--peers", type=Path, help="the folder of the adapters; default: BUILD/bench/peers")
    parser.add_argument("--out", type=Path, help="the folder to write to; default: BUILD/bench")
    parser.add_argument("--runs", type=int, default=3, help="rounds to take the median of; default: 3")
    parser.add_argument("--scale", type=float, default=1, help="about this many times the usual bodies")
    parser.add_argument("--seed", type=int, default=1, help="of the scenes' shapes and commands")
    parser.add_argument("--show", type=Path, metavar="RESULTS", help="measure nothing, and report these results")
    args = parser.parse_args()
    for part in args.parts:
        if part not in PARTS:
            parser.error(f"there is no part {part!r}; choose from {', '.join(PARTS)}")
    if args.runs < 1 or not args.scale > 0:
        parser.error("--runs and --scale must be above 0")
    return args


def measure(args: argparse.Namespace, path: Path) -> Json:
    results: Json = {"scale": args.scale, "seed": args.seed, "runs": args.runs, "parts": {}}
    build = args.build.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        peers = (args.peers or build / "bench" / "peers").resolve()
        programs = Programs(build, peers, Path(scratch), args.scale, args.seed)
        print(f"Other engines: {', '.join(programs.peers) or 'none'}", file=sys.stderr)
        path.parent.mkdir(parents=True, exist_ok=True)
        began = time.monotonic()
        for part in args.parts or PARTS:
            results["parts"][part] = PARTS[part](programs, args.runs)
            results["seconds"] = round(time.monotonic() - began)
            path.write_text(json.dumps(results, indent=1) + "\n")
    print(f"Wrote {path} after {results['seconds']} s", file=sys.stderr)
    return results


def main() -> int:
    args = parse_arguments()
    out = args.out or args.build / "bench"
    results = json.loads(args.show.read_text()) if args.show else measure(args, out / "results.json")
    print(tables(results))
    if "one-thread" in results["parts"]:
        out.mkdir(parents=True, exist_ok=True)
        (out / "speed.svg").write_text(chart(results["parts"]["one-thread"]))
    return 1 if any(row.holds is False for row in judged(results)) else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, json.JSONDecodeError) as error:
        sys.exit(f"error: {error}")
