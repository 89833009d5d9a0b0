"""The programs of one build, and the scene files that they are given."""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path

from scenes import BENCHMARKS, Json

PEER_NAMES = {"box3d": "Box3D", "jolt": "Jolt", "physx": "PhysX"}


class Programs:
    def __init__(self, build: Path, peer_folder: Path, scratch: Path, scale: float, seed: int) -> None:
        self.lockstep = build / "lockstep"
        self.measurer = build / "bench" / "measure"
        self.peers = {title: peer_folder / name for name, title in PEER_NAMES.items() if (peer_folder / name).is_file()}
        self.scratch, self.scale, self.seed = scratch, scale, seed
        for program in (self.lockstep, self.measurer):
            if not program.is_file():
                sys.exit(f"error: there is no {program}; build the target lockstep_benchmarks, or give --build")

    def scene_file(self, name: str, times: int = 1) -> Path:
        path = self.scratch / f"{name}-{times}.json"
        if not path.exists():
            path.write_text(json.dumps(BENCHMARKS[name](self.scale * times, self.seed)))
        return path

    def call(self, *command: str | Path, passing: tuple[int, ...] = (0,)) -> Json:
        done = subprocess.run(command, capture_output=True, text=True, cwd=self.scratch, check=False)
        if done.returncode not in passing:
            sys.exit(f"error: {' '.join(map(str, command))} ended with status {done.returncode}: {done.stderr.strip()}")
        result: Json = json.loads(done.stdout)
        return result

    def run(self, program: Path, scene: str, *options: str) -> Json:
        return self.call(program, "run", self.scene_file(scene), "--json", *options)

    def measure(self, part: str, scene: str, times: int = 1) -> Json:
        """Status 1 only says that the figures are bad, which the table will show."""
        return self.call(self.measurer, part, self.scene_file(scene, times), passing=(0, 1))

    def has_backend(self, backend: str) -> bool:
        command = [str(self.lockstep), "run", "arena", "--steps", "1", "--backend", backend]
        return subprocess.run(command, capture_output=True, check=False).returncode == 0
