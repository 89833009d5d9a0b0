"""Writes the API reference: one HTML page with the public headers' comments as prose and every name as a link."""

import argparse
import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from string import Template

NAME = re.compile(r"\b(?:ls|LS)_\w+\b(?!\*)|\b\w+\.h\b")
COMMENT = re.compile(r"(/\*.*?\*/)", re.DOTALL)
LEADING_COMMENT = re.compile(r"(^/\*.*?\*/$)", re.DOTALL | re.MULTILINE)
PLUMBING = re.compile(r"^#(pragma|include) [^\n]*\n|^#if.*?^#endif\n|\bLS_API ", re.DOTALL | re.MULTILINE)
DEFINITIONS = re.compile(
    r"""^\#define\ (\w+)
      | ^typedef\ struct\ (\w+)
      | ^typedef\ [^(;{]*?(\w+)[;(]
      | ^(?!\ |typedef)[^(\n]*?\b(ls_\w+)\(
      | \b(LS_\w+)\ =""",
    re.MULTILINE | re.VERBOSE,
)


@dataclass(frozen=True)
class Header:
    name: str
    text: str
    defined: list[str]


def read_header(path: Path) -> Header:
    text = PLUMBING.sub("", path.read_text(encoding="utf-8"))
    names = ("".join(groups) for groups in DEFINITIONS.findall(COMMENT.sub("", text)))
    return Header(path.name, text, list(dict.fromkeys(names)))


class Page:
    def __init__(self, headers: list[Header]) -> None:
        self.headers = headers
        self.known = {name for header in headers for name in (header.name, *header.defined)}
        self.anchored: set[str] = set()

    def linked(self, text: str) -> str:
        def link(match: re.Match[str]) -> str:
            return f'<a href="#{match[0]}">{match[0]}</a>' if match[0] in self.known else match[0]

        return NAME.sub(link, html.escape(text, quote=False))

    def prose(self, comment: str) -> Iterator[str]:
        text = re.sub(r"^ \* ?", "", comment[2:-2], flags=re.MULTILINE)
        for paragraph in text.split("\n\n"):
            marked = re.sub(r"`([^`]+)`", r"<code>\1</code>", self.linked(paragraph.strip()))
            laid_out = re.search(r"\S  +\S|^- ", paragraph, re.MULTILINE)
            yield f'<p class="laid-out">{marked}</p>' if laid_out else f"<p>{marked}</p>"

    def code(self, source: str) -> str:
        names = {"".join(groups) for groups in DEFINITIONS.findall(COMMENT.sub("", source))} - self.anchored
        self.anchored |= names
        anchors = "".join(f'<span id="{name}"></span>' for name in sorted(names))
        parts = (f"<i>{self.linked(p)}</i>" if p.startswith("/*") else self.linked(p) for p in COMMENT.split(source))
        return f"<div>{anchors}<pre>{''.join(parts)}</pre></div>"

    def section(self, header: Header) -> Iterator[str]:
        yield f'<h2 id="{header.name}">{header.name}</h2>'
        for part in LEADING_COMMENT.split(header.text):
            if part.startswith("/*"):
                yield from self.prose(part)
            else:
                yield from (self.code(block.strip("\n")) for block in part.split("\n\n") if block.strip())

    def contents(self) -> Iterator[str]:
        for header in self.headers:
            names = "".join(f"<li>{self.linked(name)}" for name in header.defined)
            yield f"<details><summary>{self.linked(header.name)}</summary><ul>{names}</ul></details>"

    def html(self) -> str:
        template = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
        sections = "\n".join(line for header in self.headers for line in self.section(header))
        return template.substitute(contents="\n".join(self.contents()), sections=sections)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("headers", type=Path, nargs="+")
    options = parser.parse_args()
    headers = [header for header in map(read_header, sorted(options.headers)) if header.defined]
    options.page.write_text(Page(headers).html(), encoding="utf-8")


if __name__ == "__main__":
    main()
