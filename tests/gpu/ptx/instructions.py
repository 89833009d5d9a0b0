"""What each PTX instruction does, as a C statement. One that is not known here is an error."""

import re

C_TYPES = {"pred": "bool", "f32": "float"} | {
    f"{kind}{bits}": f"{'' if kind == 's' else 'u'}int{bits}_t" for kind in "bus" for bits in (8, 16, 32, 64)
}
SPECIAL = {"%ntid.x": "32U", "%ctaid.x": "(thread / 32U)", "%tid.x": "(thread % 32U)"}

# {0} and on are the sources, as the instruction's type.
FORMULAS = {
    "mov": "{0}",
    "cvta": "{0}",
    "add": "{0} + {1}",
    "sub": "{0} - {1}",
    "mul": "{0} * {1}",
    "mad": "{0} * {1} + {2}",
    "div": "{0} / {1}",
    "rem": "{0} % {1}",
    "rcp": "1.0f / {0}",
    "sqrt": "__builtin_sqrtf({0})",
    "neg": "-{0}",
    "abs": "{0} < 0 ? -{0} : {0}",
    "min": "{0} < {1} ? {0} : {1}",
    "max": "{0} > {1} ? {0} : {1}",
    "and": "{0} & {1}",
    "or": "{0} | {1}",
    "xor": "{0} ^ {1}",
    "not": "~{0}",
    "prmt": "ptx_permute({0}, {1}, {2})",
    "bfi": "ptx_insert({0}, {1}, {2}, {3})",
    "abs.f32": "__builtin_fabsf({0})",
    "min.f32": "ptx_min({0}, {1})",
    "max.f32": "ptx_max({0}, {1})",
    "not.pred": "!{0}",
}
COMPARISONS = {
    "eq": "{0} == {1}",
    "ne": "{0} < {1} || {0} > {1}",
    "lt": "{0} < {1}",
    "le": "{0} <= {1}",
    "gt": "{0} > {1}",
    "ge": "{0} >= {1}",
    "equ": "!({0} < {1} || {0} > {1})",
    "neu": "{0} != {1}",
    "ltu": "!({0} >= {1})",
    "leu": "!({0} > {1})",
    "gtu": "!({0} <= {1})",
    "geu": "!({0} < {1})",
    "num": "{0} == {0} && {1} == {1}",
    "nan": "{0} != {0} || {1} != {1}",
}
# {0} is what the word held. The stand-in that runs these has one thread.
ATOMICS = {
    "add": "{0} + {1}",
    "or": "{0} | {1}",
    "min": FORMULAS["min"],
    "max": FORMULAS["max"],
    "exch": "{1}",
    "cas": "{0} == {1} ? {2} : {0}",
}
QUALIFIERS = {"rn", "lo", "wide", "to", "global", "local", "param", "const", "volatile", "nc", "v2", "v4"}


def name_in_c(name: str) -> str:
    return re.sub(r"[%$]", "_", name)


def is_float(operand: str) -> bool:
    return bool(re.fullmatch(r"%f\d+", operand))


def read(operand: str, kind: str) -> str:
    if re.fullmatch(r"0f[0-9A-F]{8}", operand):
        operand = f"0x{operand[2:]}U"
    elif re.fullmatch(r"-?\d+", operand):
        operand += "ULL"
    text = SPECIAL.get(operand) or name_in_c(operand)
    if kind == "f32":
        return text if is_float(operand) else f"FLOAT_OF({text})"
    return f"({C_TYPES[kind]}){f'BITS_OF({text})' if is_float(operand) else text}"


def write(register: str, kind: str, value: str) -> str:
    """A register that is wider than the type is extended by the type's sign."""
    if is_float(register) != (kind == "f32"):
        value = f"{'FLOAT_OF' if is_float(register) else 'BITS_OF'}({value})"
    elif kind != "f32":
        value = f"({C_TYPES[kind]})({value})"
    return f"{name_in_c(register)} = {value};"


def elements(operand: str) -> list[str]:
    return operand.strip("{}").split(", ")


def bits_in(kind: str) -> int:
    return int(kind[1:])


def locate(address: str, parts: list[str], count: int) -> str:
    """Sets `at`, once the access has been checked as a GPU would."""
    base, _, offset = address.strip("[]").partition("+")
    place = f"(uint64_t){name_in_c(base)} + {offset or 0}"
    if "param" in parts:
        return f"at = (void *)({place});"
    space = "LOCAL" if "local" in parts else "GLOBAL" if "global" in parts else "GENERIC"
    return f"at = ptx_reach({place}, {count * bits_in(parts[-1]) // 8}, {space}, {int(parts[0] != 'ld')});"


def access(parts: list[str], operands: list[str]) -> str:
    kind = parts[-1]
    address, values = (operands[0], operands[1]) if parts[0] == "st" else (operands[1], operands[0])
    text = locate(address, parts, len(elements(values)))
    for index, value in enumerate(elements(values)):
        item = f"(({C_TYPES[kind]} *)at)[{index}]"
        if parts[0] == "atom":
            sources = [read(operand, kind) for operand in operands[2:]]
            changed = ATOMICS[parts[-2]].format("was", *sources)
            text += f"{{ {C_TYPES[kind]} was = {item}; {item} = {changed}; {write(value, kind, 'was')} }}"
        else:
            text += f"{item} = {read(value, kind)};" if parts[0] == "st" else write(value, kind, item)
    return text


def convert(parts: list[str], target: str, source: str) -> str:
    to, value = parts[-2], read(source, parts[-1])
    if parts[-1] != "f32":
        return write(target, to, f"({C_TYPES[to]}){value}")
    if parts[1] != "rzi":
        raise KeyError(parts[1])
    return write(target, to, f"ptx_truncate({value}, {bits_in(to)}, {int(to[0] == 's')})")


def pack_or_unpack(kind: str, target: str, source: str) -> str:
    halves = elements(source if "{" in source else target)
    bits = bits_in(kind) // len(halves)
    if "{" in source:
        shifted = (f"(uint64_t){read(half, f'b{bits}')} << {i * bits}" for i, half in enumerate(halves))
        return write(target, kind, " | ".join(shifted))
    return "".join(write(half, f"b{bits}", f"{read(source, kind)} >> {i * bits}") for i, half in enumerate(halves))


def compute(parts: list[str], target: str, operands: list[str]) -> str:
    name, kind = parts[0], parts[-1]
    sources = [read(operand, kind) for operand in operands]
    if name == "setp":
        (comparison,) = parts[1:-1]
        return write(target, "pred", COMPARISONS[comparison].format(*sources))
    if not QUALIFIERS.issuperset(parts[1:-1]):
        raise KeyError(name)
    if name == "selp":
        return write(target, kind, f"{read(operands[2], 'pred')} ? {sources[0]} : {sources[1]}")
    if name in ("shl", "shr"):
        # A shift by the width or more moves all the bits out.
        sign, count, most = "<<" if name == "shl" else ">>", read(operands[1], "u32"), bits_in(kind) - 1
        return write(
            target, kind, f"{count} > {most} ? {sources[0]} {sign} {most} {sign} 1 : {sources[0]} {sign} {count}"
        )
    if "wide" in parts:
        kind = f"{kind[0]}{2 * bits_in(kind)}"
        sources = [f"({C_TYPES[kind]}){source}" for source in sources[:2]] + [read(o, kind) for o in operands[2:]]
    return write(target, kind, (FORMULAS.get(f"{name}.{kind}") or FORMULAS[name]).format(*sources))


def instruction(text: str) -> str:
    opcode, _, rest = text.partition(" ")
    parts = opcode.split(".")
    operands = [operand.strip() for operand in re.findall(r"\s*(\{.*?\}|\(.*?\)|[^,]+)", rest)]
    if opcode.startswith("@"):
        return f"if ({name_in_c(opcode[1:])}) {{ {instruction(rest)} }}"
    if parts[0] == "ret":
        return "return;"
    if parts[0] == "bra":
        return f"goto {name_in_c(rest)};"
    if parts[0] == "call":
        function = next(operand for operand in operands if operand[0] != "(")
        return f"{function}({', '.join(o.strip('()') for o in operands if o[0] == '(' and o.strip('( )'))});"
    if parts[0] in ("ld", "st", "atom"):
        return access(parts, operands)
    if parts[0] == "cvt":
        return convert(parts, *operands)
    if parts[0] == "mov" and "{" in rest:
        return pack_or_unpack(parts[-1], *operands)
    return compute(parts, operands[0], operands[1:])
