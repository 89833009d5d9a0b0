"""The headers' constants, structs and functions, one for one."""

import math

from api import Api, Function, Member, Struct
from names import blittable, block, camel, pascal, struct_name, summary


def constant(api: Api, name: str, kind: str, value: str) -> list[str]:
    # C leaves these as int, but every field and parameter that takes one is unsigned.
    if kind == "int" and not value.startswith("-") and name != "LS_OK" and not name.startswith("LS_ERROR_"):
        kind = "uint"
    literal = {"string": f'"{value}"', "float": f"{value}f"}.get(kind, value)
    return [*summary(api.comments.get(name, "")), f"public const {kind} {pascal(name)} = {literal};"]


def field_name(struct: Struct, member: Member) -> str:
    name = pascal(member.name)
    return name + "Value" if name == struct_name(struct.name) else name


def field(api: Api, struct: Struct, member: Member) -> list[str]:
    name, of = field_name(struct, member), member.type
    item = "Fixed" if of.base == "ls_fixed" and not of.pointers else blittable(api, of)
    if not of.lengths:
        return [f"public {item} {name};"]
    length = math.prod(of.lengths)
    if not of.pointers and of.base not in api.structs and item != "Fixed":
        return [f"public fixed {item} {name}[{length}];"]
    # A fixed buffer holds only numbers.
    items = f"public {item} " + ", ".join(f"Item{i}" for i in range(length)) + ";"
    outside = "throw new ArgumentOutOfRangeException(nameof(index))"
    indexer = [
        f"get {{ fixed ({item}* first = &Item0) return (uint)index < {length} ? first[index] : {outside}; }}",
        f"set {{ fixed ({item}* first = &Item0) first[(uint)index < {length} ? index : {outside}] = value; }}",
    ]
    array = block(f"public struct {name}Array", [items, *block(f"public {item} this[int index]", indexer)])
    return [f"public {name}Array {name};", *array]


def is_sized(struct: Struct) -> bool:
    return struct.fields[0].name == "size" and struct.fields[0].type.base == "uint32_t"


def default_of(api: Api, struct: Struct) -> list[str]:
    name = struct_name(struct.name)
    functions = {function.name: function for header in api.headers.values() for function in header.functions}
    init = functions.get(struct.name + "_init")
    if init and all(parameter.name.endswith("size") for parameter in init.parameters[1:]):
        parts = (struct_name(parameter.name.removesuffix("_size")) for parameter in init.parameters[2:])
        sizes = ", ".join(f"(uint)sizeof({part})" for part in (name, *parts))
        body = f"{{ get {{ {name} value; Native.{init.name}(&value, {sizes}); return value; }} }}"
        return ["", f"public static {name} Default {body}"]
    if is_sized(struct):
        return ["", f"public static {name} Empty => new {name} {{ Size = (uint)sizeof({name}) }};"]
    return []


def structure(api: Api, struct: Struct) -> list[str]:
    fields = [line for member in struct.fields for line in (*summary(member.comment), *field(api, struct, member))]
    head = f"public unsafe partial struct {struct_name(struct.name)}"
    return [*summary(struct.comment), *block(head, fields + default_of(api, struct))]


def import_of(api: Api, function: Function) -> list[str]:
    parameters = ", ".join(f"{blittable(api, p.type)} {camel(p.name)}" for p in function.parameters)
    return [
        *summary(function.comment),
        "[DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]",
        f"public static extern {blittable(api, function.result)} {function.name}({parameters});",
    ]
