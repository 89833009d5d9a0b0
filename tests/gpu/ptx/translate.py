"""Turns the PTX that nvcc made of the kernels into C, for the stand-in to run in the place of their source.

usage: translate.py KERNELS.ptx KERNELS.c
"""

import re
import sys
from pathlib import Path

from instructions import C_TYPES, bits_in, instruction, name_in_c

PIECE = re.compile(
    r"""(?P<function>(?:\.visible\s+)?\.(?:func|entry)\b[^{;]*)
      | (?P<brace>[{}])
      | (?P<label>\$\w+):
      | \.(?:version|target|address_size|pragma|loc|file)\b[^\n]*
      | (?P<statement>[^\s;][^;]*);""",
    re.VERBOSE,
)
VARIABLE = re.compile(r"\.(\w+)(?: \.align (\d+))? \.(\w+) ([\w%$]+)(?:\[(\d+)\]|<(\d+)>)?(?: = (.*))?")


def declaration(text: str) -> str:
    found = VARIABLE.fullmatch(text)
    if not found:
        raise KeyError(text)
    space, alignment, kind, name, length, registers, values = found.groups()
    name = name_in_c(name)
    if space == "reg":
        names = [f"{name}{number}" for number in range(int(registers))] if registers else [name]
        return f"{C_TYPES[kind]} {', '.join(names)};"
    array = f"_Alignas({alignment or bits_in(kind) // 8}) {C_TYPES[kind]} {name}[{length or 1}]"
    return f"static const {array} = {values or '{0}'};" if space in ("global", "const") else f"{array};"


def signature(text: str) -> str:
    """Parameters and results are passed by address."""
    parameters = [found for found in VARIABLE.finditer(text) if found[1] == "param"]
    name = re.findall(r"(\w+) ?\(", text)[-1]
    listed = ", ".join(f"const void *{found[4]}" for found in parameters)
    if ".entry" not in text:
        return f"static void {name}({listed})"
    return f"enum {{ size_of_{name} = {parameters[-1][5]} }};\nstatic void {name}({listed}, uint32_t thread)"


def translate(piece: re.Match[str]) -> str:
    text = " ".join(piece[piece.lastgroup].split()) if piece.lastgroup else ""
    if piece["function"]:
        return signature(text) + (";" if piece.string[piece.end()] == ";" else "")
    if piece["label"]:
        return f"{name_in_c(text)}:;"
    if not piece["statement"]:
        return text
    try:
        return declaration(text) if text[0] == "." else instruction(text)
    except (KeyError, ValueError):
        sys.exit(f"{sys.argv[1]}: there is no translation of: {text}")


def main() -> None:
    source = re.sub(r"//[^\n]*", "", Path(sys.argv[1]).read_text())
    table = f"PTX_TABLE_OF_{Path(sys.argv[1]).stem.upper()}"
    lines = ['#include "ptx/machine.h"', *map(translate, PIECE.finditer(source)), table]
    Path(sys.argv[2]).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
