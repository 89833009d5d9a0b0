"""The public interface as text: a line for each thing that a program may depend on, as `what: how it is`."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from api import Api, Header, Member, Struct

# Pointers have 8 bytes in the first and 4 in the others. Only the last aligns 64-bit numbers to 4 bytes.
TARGETS = ("x86_64-linux-gnu", "armv7-linux-gnueabihf", "i686-linux-gnu")


def measure(api: Api, expressions: list[str]) -> dict[str, str]:
    """Each constant expression's value on each target."""
    source = api.includes() + "".join(f"const int value{i} = {text};\n" for i, text in enumerate(expressions))
    columns = []
    for target in TARGETS:
        command = ["clang", f"--target={target}", "-ffreestanding", f"-I{api.include}", "-S", "-emit-llvm", "-o-"]
        code = subprocess.run([*command, "-xc", "-"], input=source, check=True, stdout=subprocess.PIPE, text=True)
        columns.append(re.findall(r"^@value\d+ = .* i32 (\d+)", code.stdout, re.MULTILINE))
    return {text: " ".join(values) for text, *values in zip(expressions, *columns, strict=True)}


def layout_of(struct: Struct) -> Iterator[str]:
    """Lines in which braces hold what is to be measured."""
    name = struct.name
    yield f"struct {name}: size {{sizeof({name})}}; alignment {{_Alignof({name})}}"
    for member in struct.fields:
        place = f"at {{offsetof({name}, {member.name})}}"
        if member.name.startswith("reserved"):
            yield f"room {name}.{member.name}: {place}; size {{sizeof((({name} *)0)->{member.name})}}"
        else:
            yield f"field {name}.{member.name}: {member.spelling}; {place}"


def declare(member: Member) -> str:
    return f"{member.spelling}{'' if member.spelling.endswith('*') else ' '}{member.name}"


def lines_of(header: Header, values: dict[str, tuple[str, str]]) -> Iterator[str]:
    for name in header.constants:
        if name != "LS_VERSION":
            yield f"constant {name}: {' '.join(values[name])}"
    for name, spelling in header.typedefs.items():
        yield f"type {name}: {spelling}"
    for struct in header.structs:
        yield from layout_of(struct)
    for kind, functions in (("function", header.functions), ("inline", header.inlines)):
        for function in functions:
            yield f"{kind} {function.name}: {function.returns} ({', '.join(map(declare, function.parameters))})"


def included_by(path: Path) -> list[str]:
    return re.findall(r'^#include "(\w+\.h)"', path.read_text(encoding="utf-8"), re.MULTILINE)


def describe(include: Path) -> str:
    paths = sorted((include / "lockstep").glob("*.h"))
    api = Api(include, [path.name for path in paths])
    values, lines = api.constant_values(), []
    for path in paths:
        lines += ["", f"header {path.name}: {' '.join(included_by(path))}".rstrip()]
        lines += lines_of(api.headers.get(path.stem, Header()), values)
    text = "\n".join(lines)
    numbers = measure(api, re.findall(r"{(.*?)}", text))
    opening = f"# Written by scripts/freeze-release. Sizes and offsets are for {', '.join(TARGETS)}.\n"
    return opening + re.sub(r"{(.*?)}", lambda found: numbers[found[1]], text) + "\n"
