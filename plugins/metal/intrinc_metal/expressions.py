"""Types, names and expressions in Metal.

Every integer is held in an unsigned type, where overflow is defined, and is read as signed only by the operations
that care. A bf16 is held as its bits, so the source needs no `bfloat` and compiles before Metal 3.1.
"""

from __future__ import annotations

import re

from intrinc.api import Number, Type, Value, boolean, f16, f32
from intrinc.api.codegen import Buffer, Names, ascii_identifier, print_number

_INTEGERS = {8: "char", 16: "short", 32: "int", 64: "long"}
_SELECT, _UNARY, _ATOM = 0, 9, 10
_BINARY = {
    "bitwise_or": ("|", 1), "bitwise_xor": ("^", 2), "bitwise_and": ("&", 3), "eq": ("==", 4), "ne": ("!=", 4),
    "lt": ("<", 5), "le": ("<=", 5), "gt": (">", 5), "ge": (">=", 5), "left_shift": ("<<", 6), "right_shift": (">>", 6),
    "add": ("+", 7), "sub": ("-", 7), "mul": ("*", 8), "floordiv": ("/", 8), "mod": ("%", 8),
}  # fmt: skip
_SPECIAL_FLOATS = {"inf": "INFINITY", "-inf": "-INFINITY", "nan": "NAN"}
_SIGN_MATTERS = ("lt", "le", "gt", "ge", "right_shift", "min", "max", "convert")
THREAD_INPUTS = {
    "thread": "thread_position_in_threadgroup",
    "threads": "threads_per_threadgroup",
    "group": "threadgroup_position_in_grid",
    "groups": "threadgroups_per_grid",
    "warp_size": "threads_per_simdgroup",
}

# Keywords of C++ and Metal, Metal's types and namespaces, and anything that could be one of its macros.
_RESERVED = re.compile(
    r"""_.*|[A-Z].*|.*_t|.*_cast|packed_.*|thread.*|.*_data|simdgroup.*|atomic_.*|is_function_constant_defined|
    (simd_(packed_)?|vector_|matrix_)?(bool|u?char|u?short|u?int|u?l?long|half|b?float|double|quad)(\d+(x\d)?)?|
    simd|main|kernel|vertex|fragment|mesh|object|
    device|constant|coherent|visible|as_type|metal|vec|complex|imaginary|assert|align(as|of)|(bit)?(and|or)|
    (and|or|not|xor)(_eq)?|asm|auto|break|case|catch|class|compl|concept|const|const(eval|expr|init)|continue|
    co_(await|return|yield)|decltype|default|delete|do|else|enum|explicit|export|extern|false|for|friend|goto|if|inline|
    mutable|namespace|new|noexcept|nullptr|operator|private|protected|public|register|requires|restrict|return|signed|
    sizeof|static|static_assert|struct|switch|template|this|throw|true|try|type(def|id|name|of)|union|unsigned|using|
    virtual|void|volatile|while""",
    re.VERBOSE,
)


def identifier(name: str) -> str:
    name = re.sub("__+", "_", ascii_identifier(name))
    return f"v_{name.lstrip('_')}" if _RESERVED.fullmatch(name) else name


def declared_type(type: Type) -> str:
    """The type as a host sees it."""
    names = {boolean: "bool", f16: "half", f32: "float"}
    return names.get(type) or ("" if type.is_signed else "u") + _INTEGERS[type.bits]


def stored_type(type: Type) -> str:
    """The type in a host's memory. Any byte but 0 is true there, while a C++ `bool` must be 0 or 1."""
    return "uchar" if type is boolean else declared_type(type)


def held_type(type: Type) -> str:
    return declared_type(type.unsigned if type.is_integer else type)


def literal(number: Number, type: Type) -> str:
    if type is boolean:
        return str(bool(number)).lower()
    if type in (f16, f32):
        text = _SPECIAL_FLOATS.get(repr(number)) or print_number(number, f32) + "f"
        return text if type is f32 else f"half({text})"
    bits = type.to_bits(number)
    digits = f"{bits:#x}" if type.is_float or bits > 9999 else str(bits)
    return {64: f"{digits}ul", 32: f"{digits}u"}.get(type.bits) or f"{declared_type(type.unsigned)}({digits})"


class Expressions:
    def __init__(self, names: Names, inlined: set[Value]) -> None:
        self.names = names
        # Every thread must reach a shuffle, which one inside `?:` or `&&` would not.
        self.inlined = {value for value in inlined if value.op != "shuffle"}

    def text(self, value: Value, least: int = _SELECT) -> str:
        if value.op == "const":
            text = literal(value.number, value.type)
            return f"({text})" if text.startswith("-") and least >= _UNARY else text
        if value not in self.inlined:
            return self.names.of(value, value.name)
        text, precedence = self.operation(value)
        return text if precedence >= least else f"({text})"

    def signed(self, value: Value, least: int = _SELECT) -> str:
        """`value`, in its own type if that is signed."""
        if not value.type.is_signed:
            return self.text(value, least)
        if value.constant is not None and abs(value.number) < 1 << 31:
            return f"{declared_type(value.type)}({value.attr})"
        return f"{declared_type(value.type)}({self.text(value)})"

    def packed(self, buffer: Buffer, index: Value, lanes: int) -> str:
        """Consecutive elements as one packed vector, which needs no more alignment than an element."""
        space = "constant" if buffer.access == "table" else "device" if buffer.is_writable else "device const"
        element = f"{self.names.of(buffer, buffer.name)}[{self.text(index)}]"
        return f"*({space} packed_{held_type(buffer.type)}{lanes} *)&{element}"

    def operation(self, value: Value) -> tuple[str, int]:
        args, type = value.args, value.type
        operand = self.signed if value.op in _SIGN_MATTERS else self.text
        match value.op:
            case "read":
                return self.names.of(value.variable, value.variable.name), _ATOM
            case "load" if value.lanes > 1:
                return f"{held_type(type)}{value.lanes}({self.packed(value.buffer, args[0], value.lanes)})", _ATOM
            case "extract":
                return f"{self.text(args[0], _ATOM)}[{value.attr}]", _ATOM
            case "pack":
                return f"{held_type(type)}{value.lanes}({', '.join(map(self.text, args))})", _ATOM
            case "load":
                element = f"{self.names.of(value.buffer, value.buffer.name)}[{self.text(args[0])}]"
                return (f"{held_type(type)}({element})" if type.is_signed or type is boolean else element), _ATOM
            case "call":
                call = f"{self.names.of(value.function, value.function.name)}({', '.join(map(self.signed, args))})"
                return (f"{held_type(type)}({call})" if type.is_signed else call), _ATOM
            case "shuffle":
                return f"metal::simd_shuffle_xor({self.text(args[0])}, ushort({value.attr}))", _ATOM
            case name if name in THREAD_INPUTS:
                return f"ulong({THREAD_INPUTS[name]})", _ATOM
            case "unlikely":
                return self.text(args[0], _UNARY), _UNARY
            case "select":
                return "{} ? {} : {}".format(*(self.text(arg, _SELECT + 1) for arg in args)), _SELECT
            case "div":
                return f"metal::precise::divide({self.text(args[0])}, {self.text(args[1])})", _ATOM
            case "convert":
                return f"{held_type(type)}({operand(args[0])})", _ATOM
            case "truncate":
                return f"{held_type(type)}({declared_type(type)}({self.text(args[0])}))", _ATOM
            case "bitcast" if held_type(type) == held_type(args[0].type):
                return self.text(args[0], _UNARY), _UNARY
            case "bitcast":
                return f"as_type<{held_type(type)}>({self.text(args[0])})", _ATOM
            case "neg" | "bitwise_not":
                symbol = "-" if value.op == "neg" else "!" if type is boolean else "~"
                text, precedence = symbol + self.text(args[0], _ATOM), _UNARY
            case name if name in _BINARY:
                symbol, precedence = _BINARY[name]
                symbol *= 2 if type is boolean and symbol in "&|" else 1
                # Only arithmetic is left to precedence, which few readers know by heart for the rest.
                least = precedence if precedence >= _BINARY["add"][1] else _UNARY
                widened = f"uint({self.text(args[0])})" if type.bits == 16 and name in ("mul", "left_shift") else None
                text = f"{widened or operand(args[0], least)} {symbol} {operand(args[1], min(least + 1, _UNARY))}"
            case _:
                assert value.instruction, f"the Metal writer cannot translate `{value.op}`"
                text, precedence = f"{value.instruction.code}({', '.join(map(operand, args))})", _ATOM
        # C++ promotes narrow integers, and a signed operand makes a signed result.
        changed_type = (type.is_integer and type.bits < 32) or (type.is_signed and value.op in _SIGN_MATTERS)
        changed_type |= type is boolean and value.op == "bitwise_xor"
        return (f"{held_type(type)}({text})", _ATOM) if changed_type else (text, precedence)
