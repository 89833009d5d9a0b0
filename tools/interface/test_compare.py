"""Changes a small pair of headers in each way that is allowed, and in each that is not."""

import tempfile
import unittest
from pathlib import Path

from compare import Interface, breaks
from describe import describe

HEADERS = {
    "lockstep.h": '#pragma once\n#include "part.h"\n',
    "part.h": """#pragma once
#include <stddef.h>
#include <stdint.h>
#define LS_MOST 8
enum { LS_RED, LS_BLUE, LS_DRAW_ALL = 3 };
typedef uint32_t ls_mode;
typedef struct ls_thing ls_thing;
typedef struct ls_plain { float x, y; } ls_plain;
typedef struct ls_roomy { uint32_t a; uint32_t reserved[3]; } ls_roomy;
typedef struct ls_def { uint32_t size; uint64_t key; void (*call)(int32_t); uint32_t last; } ls_def;
extern int32_t ls_act(ls_thing *thing, float amount);
static inline int32_t ls_one(void) { return 1; }
""",
}

ALLOWED = [
    ("LS_DRAW_ALL = 3", "LS_GREEN, LS_DRAW_ALL = 7"),
    ("uint32_t reserved[3];", "float b; uint32_t reserved[2];"),
    ("uint32_t last;", "uint32_t last; uint64_t later;"),
    ("extern", "extern void ls_more(void);\nextern"),
]

# Each has words of the complaint.
REFUSED = [
    ("LS_MOST 8", "LS_MOST 9", "constant LS_MOST was `int 8`"),
    ("LS_RED,", "LS_RED, LS_GREEN,", "constant LS_BLUE was"),
    ("ALL = 3", "ALL = 6", "constant LS_DRAW_ALL was"),
    ("uint32_t ls_mode", "uint64_t ls_mode", "type ls_mode was"),
    ("float x, y;", "float y, x;", "field ls_plain.x was"),
    ("float x, y;", "float x, y, z;", "struct ls_plain was"),
    ("uint32_t reserved[3];", "float b; uint32_t reserved[3];", "struct ls_roomy was"),
    ("uint32_t a;", "int32_t a;", "field ls_roomy.a was"),
    ("uint32_t last;", "uint32_t last, in_padding;", "field ls_def.in_padding is new"),
    ("(*call)(int32_t)", "(*call)(float)", "field ls_def.call was"),
    ("float amount", "double amount", "function ls_act was"),
    ("ls_act", "ls_do", "function ls_act is gone"),
    ("ls_one", "ls_unit", "inline ls_one is gone"),
    ('#include "part.h"', "", "header lockstep.h no longer gives"),
]


def interface_with(old: str = "", new: str = "") -> Interface:
    with tempfile.TemporaryDirectory() as include:
        Path(include, "lockstep").mkdir()
        for name, text in HEADERS.items():
            Path(include, "lockstep", name).write_text(text.replace(old, new), encoding="utf-8")
        return Interface(describe(Path(include)))


class Changes(unittest.TestCase):
    def test_additions_pass(self) -> None:
        released = interface_with()
        for old, new in ALLOWED:
            with self.subTest(new):
                changed = interface_with(old, new)
                self.assertNotEqual(changed.entries, released.entries)
                self.assertEqual(list(breaks(released, changed)), [])

    def test_each_break_is_named(self) -> None:
        released = interface_with()
        for old, new, complaint in REFUSED:
            with self.subTest(complaint):
                self.assertIn(complaint, "\n".join(breaks(released, interface_with(old, new))))
