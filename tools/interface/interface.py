"""Prints the public interface, or checks that it keeps all of each earlier description. It needs clang."""

import argparse
import sys
from pathlib import Path

from compare import Interface, breaks
from describe import describe


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keeps", type=Path, nargs="+", metavar="DESCRIPTION")
    options = parser.parse_args()
    text = describe(Path(__file__).resolve().parents[2] / "include")
    if not options.keeps:
        print(text, end="")
        return 0
    status, now = 0, Interface(text)
    for path in options.keeps:
        released = Interface(path.read_text(encoding="utf-8"))
        faults = list(breaks(released, now)) if released.entries else ["it describes nothing"]
        for line in faults or [f"all {len(released.entries)} entries are kept"]:
            print(f"{path}: {line}")
        status |= bool(faults)
    return status


if __name__ == "__main__":
    sys.exit(main())
