"""Reads the public API from the headers, with clang."""

import json
import re
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Node = dict[str, Any]

SCALARS = {
    "void": "void",
    "_Bool": "byte",
    "bool": "byte",
    "char": "byte",
    "float": "float",
    "double": "double",
    "size_t": "nuint",
    "int8_t": "sbyte",
    "uint8_t": "byte",
    "int16_t": "short",
    "uint16_t": "ushort",
    "int32_t": "int",
    "uint32_t": "uint",
    "int64_t": "long",
    "uint64_t": "ulong",
    "ls_fixed": "long",
}


@dataclass(frozen=True)
class Type:
    base: str  # a scalar, a struct, or "function"
    pointers: int
    constant: bool
    lengths: tuple[int, ...]


@dataclass(frozen=True)
class Member:
    name: str
    type: Type
    comment: str
    spelling: str  # of the type, in C


@dataclass(frozen=True)
class Struct:
    name: str
    fields: list[Member]
    comment: str


@dataclass(frozen=True)
class Function:
    name: str
    result: Type
    returns_code: bool
    parameters: list[Member]
    comment: str
    returns: str  # as C spells it


@dataclass
class Header:
    constants: list[str] = field(default_factory=list)
    structs: list[Struct] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    inlines: list[Function] = field(default_factory=list)
    typedefs: dict[str, str] = field(default_factory=dict)


def run(*command: str | Path, source: str = "") -> str:
    return subprocess.run(command, input=source, check=True, stdout=subprocess.PIPE, text=True).stdout


def children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child.get("kind") == kind]


def comment_of(node: Node) -> str:
    paragraphs = (p for comment in children(node, "FullComment") for p in children(comment, "ParagraphComment"))
    return " ".join(" ".join(text["text"] for p in paragraphs for text in children(p, "TextComment")).split())


class Api:
    """All that some public headers declare or include, by header."""

    def __init__(self, include: Path, tops: Sequence[str] = ("lockstep.h",)) -> None:
        self.include, self.tops = include, tops
        self.headers: dict[str, Header] = {}
        self.structs: dict[str, Struct] = {}
        self.aliases: dict[str, str] = {}
        self.comments: dict[str, str] = {}
        flags = ["-fsyntax-only", "-fparse-all-comments", "-Xclang", "-ast-dump=json", f"-I{include}"]
        dump = run("clang", *flags, "-xc", "-", source=self.includes())
        path = Path()
        for node in json.loads(dump)["inner"]:
            # clang names a file only where it changes.
            place = node["loc"].get("expansionLoc", node["loc"])
            path = Path(place.get("file", path))
            if path.parent.name == "lockstep":
                self.add(self.headers.setdefault(path.stem, Header()), node)
        self.add_macros(include / "lockstep")

    def includes(self) -> str:
        return "".join(f"#include <lockstep/{name}>\n" for name in self.tops)

    def type_of(self, text: str) -> Type:
        if "(" in text:
            return Type("function", text.split(")")[0].split("(")[1].count("*"), False, ())
        base = re.findall(r"\w+", re.sub(r"\b(const|struct)\b", "", text))[0]
        named = self.type_of(self.aliases[base]) if base in self.aliases else Type(base, 0, False, ())
        lengths = tuple(map(int, re.findall(r"\[(\d+)\]", text)))
        return Type(named.base, named.pointers + text.count("*"), text.startswith("const "), lengths)

    def members(self, node: Node, kind: str) -> list[Member]:
        spelt = ((member, member["type"]["qualType"]) for member in children(node, kind))
        return [Member(member["name"], self.type_of(text), comment_of(member), text) for member, text in spelt]

    def add(self, header: Header, node: Node) -> None:
        kind, name, text = node["kind"], node.get("name", ""), node.get("type", {}).get("qualType", "")
        if kind == "TypedefDecl":
            header.typedefs[name] = text
            if not text.startswith("struct ") and name not in SCALARS:
                self.aliases[name] = text
        elif kind == "RecordDecl" and node.get("completeDefinition"):
            if node["tagUsed"] != "struct" or any("isBitfield" in member for member in node["inner"]):
                raise ValueError(f"{name}: a union or bit-field cannot be mirrored")
            self.structs[name] = Struct(name, self.members(node, "FieldDecl"), comment_of(node))
            header.structs.append(self.structs[name])
        elif kind == "EnumDecl":
            for constant in children(node, "EnumConstantDecl"):
                header.constants.append(constant["name"])
                self.comments[constant["name"]] = comment_of(constant)
        elif kind == "FunctionDecl":
            result = text.split("(")[0].strip()
            parameters = self.members(node, "ParmVarDecl")
            function = Function(name, self.type_of(result), result == "ls_result", parameters, comment_of(node), result)
            (header.inlines if node.get("inline") else header.functions).append(function)

    def add_macros(self, folder: Path) -> None:
        seen = {"LS_API", "LS_VISIBLE"}
        for stem, header in self.headers.items():
            text = (folder / f"{stem}.h").read_text(encoding="utf-8")
            names = re.findall(r"^#define (LS_\w+) ", text, re.MULTILINE)
            header.constants += [name for name in names if name not in seen]
            seen.update(names)

    def output_of(self, statements: list[str], preamble: str = "") -> str:
        """Compiles and runs C statements against the headers."""
        head = self.includes() + "#include <stdio.h>\n"
        with tempfile.TemporaryDirectory() as folder:
            source, program = Path(folder, "probe.c"), Path(folder, "probe")
            source.write_text(f"{head}{preamble}\nint main(void) {{\n" + "\n".join(statements) + "\n}\n")
            run("clang", "-w", f"-I{self.include}", source, "-o", program)
            return run(program)

    def constant_values(self) -> dict[str, tuple[str, str]]:
        """Each constant's C type, as int, uint, long, ulong, float or string, and its value."""
        show = r"""#define SHOW(name) printf(_Generic((name), int: "%s int %d\n", unsigned: "%s uint %u\n", \
            long: "%s long %ld\n", long long: "%s long %lld\n", unsigned long: "%s ulong %lu\n", \
            unsigned long long: "%s ulong %llu\n", float: "%s float %.9g\n", char *: "%s string %s\n"), #name, name)"""
        names = [name for header in self.headers.values() for name in header.constants]
        lines = self.output_of([f"SHOW({name});" for name in names], show).splitlines()
        return {name: (kind, value) for name, kind, value in (line.split(" ", 2) for line in lines)}
