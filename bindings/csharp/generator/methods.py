"""Safe methods of World, for the functions whose parameters leave no doubt about what each pointer is."""

import re
from dataclasses import dataclass, field

from api import SCALARS, Api, Function, Member, Type
from mirror import default_of, is_sized
from names import blittable, block, camel, pascal, summary

# These own memory or take callbacks, or World.cs has a better form of them.
BY_HAND = {"ls_world_destroy", "ls_world_error", "ls_world_set_jobs", "ls_world_step_end"}
# The names that end as a plural does, and are of one thing.
SINGULAR = {"settings", "stats", "mass", "status", "options", "controls", "chunks", "particles"}
LENGTH = re.compile(r"(\w+_)?(count|capacity)")


@dataclass
class Method:
    parameters: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=lambda: ["Handle"])
    locals: list[str] = field(default_factory=list)
    pins: list[str] = field(default_factory=list)
    outputs: list[tuple[str, str]] = field(default_factory=list)  # type and name
    has_error: bool = False

    def add_value(self, api: Api, parameter: Member) -> None:
        name, is_bool = camel(parameter.name), parameter.type.base in ("bool", "_Bool")
        self.parameters.append(f"{'bool' if is_bool else blittable(api, parameter.type)} {name}")
        self.arguments.append(f"(byte)({name} ? 1 : 0)" if is_bool else name)

    def add_span(self, api: Api, item: str, parameter: Member) -> None:
        name, struct = camel(parameter.name), api.structs.get(parameter.type.base)
        if struct and is_sized(struct) and not parameter.type.constant:
            # The library takes the first item's size for the stride, and a new array has 0 there.
            self.locals.append(f"if (!{name}.IsEmpty) {name}[0].Size = (uint)sizeof({item});")
        self.parameters.append(f"{'ReadOnlySpan' if parameter.type.constant else 'Span'}<{item}> {name}")
        self.pins.append(f"fixed ({item}* {name}Start = {name})")
        self.arguments += [f"{name}Start", f"(uint){name}.Length"]

    def add_one(self, api: Api, item: str, parameter: Member) -> None:
        name = camel(parameter.name)
        if parameter.type.constant:
            self.parameters.append(f"in {item} {name}")
            self.pins.append(f"fixed ({item}* {name}Start = &{name})")
            self.arguments.append(f"{name}Start")
            return
        struct = api.structs.get(parameter.type.base)
        maker = re.search(r" (Default|Empty) ", "".join(default_of(api, struct))) if struct else None
        self.locals.append(f"{item} {name} = {f'{item}.{maker[1]}' if maker else 'default'};")
        self.arguments.append(f"&{name}")
        if parameter.type.base == "ls_error":
            self.has_error = True
        else:
            self.outputs.append((item, name))


def is_plain(api: Api, of: Type) -> bool:
    return of.pointers == 1 and (of.base in api.structs or of.base in SCALARS) and of.base not in ("void", "char")


def plan(api: Api, function: Function) -> Method | None:
    method, waiting = Method(), function.parameters[1:]
    while waiting:
        parameter, *waiting = waiting
        if not parameter.type.pointers:
            method.add_value(api, parameter)
            continue
        if not is_plain(api, parameter.type):
            return None
        item = blittable(api, parameter.type).removesuffix("*")
        is_plural = parameter.name.endswith("s") and parameter.name not in SINGULAR
        is_changed = parameter.name in ("cursor", "def") and not parameter.type.constant
        if waiting and not waiting[0].type.pointers and LENGTH.fullmatch(waiting[0].name):
            method.add_span(api, item, parameter)
            waiting = waiting[1:]
        elif is_plural:
            return None
        elif is_changed and "_get" not in function.name:
            name = camel(parameter.name)
            method.parameters.append(f"ref {item} {name}")
            method.pins.append(f"fixed ({item}* {name}Start = &{name})")
            method.arguments.append(f"{name}Start")
        else:
            method.add_one(api, item, parameter)
    return method


def world_method(api: Api, function: Function) -> list[str]:
    """A result code becomes an exception, and what the function writes becomes the method's value."""
    takes_world = function.parameters and function.parameters[0].type.base == "ls_world"
    is_method = takes_world and function.name not in BY_HAND and not function.result.pointers
    method = plan(api, function) if is_method else None
    if not method or (method.outputs and not function.returns_code):
        return []
    call = f"Native.{function.name}({', '.join(method.arguments)})"
    result, ending = blittable(api, function.result), []
    if function.returns_code:
        # A function that only reads the world leaves no message in it.
        reader = function.parameters[0].type.constant
        checker = "LockstepException.Check" if reader or method.has_error else "Check"
        call = f"{checker}({call}{', &error' if method.has_error else ''});"
        result = "void"
    elif function.result.base in ("bool", "_Bool"):
        call, result = f"return {call} != 0;", "bool"
    else:
        call = f"{call};" if result == "void" else f"return {call};"
    if len(method.outputs) == 1:
        result, ending = method.outputs[0][0], [f"return {method.outputs[0][1]};"]
    elif method.outputs:
        result = "(" + ", ".join(f"{kind} {pascal(name.lstrip('@'))}" for kind, name in method.outputs) + ")"
        ending = ["return (" + ", ".join(name for _, name in method.outputs) + ");"]
    head = f"public {result} {pascal(function.name.removeprefix('ls_world_'))}({', '.join(method.parameters)})"
    body = [*method.locals, *method.pins, ("    " if method.pins else "") + call, *ending]
    return [*summary(function.comment), *block(head, body)]
