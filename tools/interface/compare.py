"""What a program built against one description would lose under another. docs/compatibility.md has the rules."""

import re
from collections.abc import Iterator

# Only the library makes these, and it gives them one at a time by pointer.
MADE_BY_THE_LIBRARY = {"ls_clean_mesh", "ls_gltf_triangles", "ls_incident", "ls_match_step"}
# Each stands for all the flags of its kind.
MASKS = {"constant LS_DRAW_ALL"}


class Interface:
    def __init__(self, text: str) -> None:
        self.entries: dict[str, str] = {}
        self.homes: dict[str, str] = {}
        header = ""
        for line in text.splitlines():
            if line and not line.startswith("#"):
                what, how = line.split(":", 1)
                header = what if what.startswith("header ") else header
                self.entries[what] = how.strip()
                self.homes.setdefault(what, header)

    def reach(self, header: str) -> set[str]:
        """That header, and all that it includes."""
        included = self.entries.get(header, "").split()
        return {header}.union(*(self.reach(f"header {name}") for name in included))

    def numbers(self, what: str, label: str) -> list[int]:
        """One for each target."""
        return [int(number) for number in re.findall(rf"\b{label} ([\d ]+)", self.entries[what])[0].split()]

    def may_grow(self, struct: str) -> bool:
        return struct in MADE_BY_THE_LIBRARY or self.entries.get(f"field {struct}.size") == "uint32_t; at 0 0 0"

    def is_unused(self, struct: str, target: int, offset: int) -> bool:
        """Padding does not count, as a caller may have left anything there."""
        for room in (what for what in self.entries if what.startswith(f"room {struct}.")):
            if 0 <= offset - self.numbers(room, "at")[target] < self.numbers(room, "size")[target]:
                return True
        return self.may_grow(struct) and offset >= self.numbers(f"struct {struct}", "size")[target]


def is_kept(what: str, old: Interface, new: Interface) -> bool:
    kind, name = what.split()
    if kind == "header":
        return True
    if kind == "struct" and old.may_grow(name):
        return all(was <= now for was, now in zip(old.numbers(what, "size"), new.numbers(what, "size"), strict=True))
    if what in MASKS:
        return not old.numbers(what, "int")[0] & ~new.numbers(what, "int")[0]
    return old.entries[what] == new.entries[what]


def breaks(old: Interface, new: Interface) -> Iterator[str]:
    for what, how in old.entries.items():
        if what.startswith("room "):
            continue
        if what not in new.entries:
            yield f"{what} is gone"
        elif not is_kept(what, old, new):
            yield f"{what} was `{how}`, and is `{new.entries[what]}`"

    kept = [what for what in old.entries if what in new.entries]
    for header in (what for what in kept if what.startswith("header ")):
        before, now = old.reach(header), new.reach(header)
        if lost := [what for what in kept if old.homes[what] in before and new.homes[what] not in now]:
            yield f"{header} no longer gives {lost[-1]}"

    for what in new.entries:
        kind, struct = what.split(".")[0].split()
        is_added = kind == "field" and what not in old.entries and f"struct {struct}" in old.entries
        if is_added and not all(old.is_unused(struct, *place) for place in enumerate(new.numbers(what, "at"))):
            yield f"{what} is new, and lies neither in reserved room nor past the end of a struct that may grow"
