"""C's names, types and comments, as C# writes them."""

import html
import textwrap

from api import SCALARS, Api, Type

KEYWORDS = {"base", "checked", "event", "fixed", "in", "lock", "object", "out", "params", "ref", "string"}


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.lower().removeprefix("ls_").split("_"))


def struct_name(name: str) -> str:
    """Event and Random are classes that most C# programs already see."""
    return {"ls_event": "WorldEvent", "ls_random": "FixedRandom"}.get(name, pascal(name))


def camel(name: str) -> str:
    text = pascal(name)[0].lower() + pascal(name)[1:]
    return "@" + text if text in KEYWORDS else text


def blittable(api: Api, of: Type) -> str:
    """Pointers to functions, to untyped memory and to opaque objects are IntPtr."""
    if of.base in api.structs:
        return struct_name(of.base) + "*" * of.pointers
    if of.base in SCALARS and not (of.base == "void" and of.pointers):
        return SCALARS[of.base] + "*" * of.pointers
    if not of.pointers:
        raise ValueError(f"there is no C# type for {of.base}")
    return "IntPtr" + "*" * (of.pointers - 1)


def summary(comment: str) -> list[str]:
    if not comment:
        return []
    return ["/// " + line for line in textwrap.wrap(f"<summary>{html.escape(comment, quote=False)}</summary>", 108)]


def block(head: str, body: list[str]) -> list[str]:
    while body and not body[-1]:
        body = body[:-1]
    return [head, "{", *(line and "    " + line for line in body), "}", ""]
