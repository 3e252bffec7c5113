"""Defines a declared function in terms of a routine, whichever way the front end passes its values.

The name gives the types. A C calling convention may carry a short vector as an integer or a double, and a long one in
memory.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from intrinc.foreign.composites import Composite
from intrinc.ir.types import Type
from intrinc.llvm.instructions import Typed, element_type
from intrinc.llvm.symbols import Symbol
from intrinc.llvm.text import VALUE_TYPE, Head

FLOAT_NAMES = {"half": "f16", "bfloat": "bf16", "float": "f32", "double": "f64"}
_FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64}
_LEAST_CARRIER_BITS = 32
_CONVENTION = re.compile(r"\b(?:\w+cc|cc ?\d+|zeroext|signext|inreg) ")


def split_type(type: str) -> tuple[str, int]:
    """The element and the lanes."""
    vector = re.fullmatch(r"<(\d+) x (\w+)>", type)
    return (vector[2], int(vector[1])) if vector else (type, 1)


def llvm_type(type: Type, lanes: int = 1) -> str:
    """As a front end spells it."""
    element = next((name for name, ours in FLOAT_NAMES.items() if ours == type.name), f"i{type.bits}")
    return element if lanes == 1 else f"<{lanes} x {element}>"


def _type_of(param: str) -> str:
    found = re.match(VALUE_TYPE, param)
    return found[0] if found else ""


def _padded(lanes: int) -> int:
    return 1 << (lanes - 1).bit_length()


def _carries(declared: str, type: Type, lanes: int) -> bool:
    element, count = split_type(declared)
    if lanes == 1:
        return count == 1 and (FLOAT_NAMES.get(element) == type.name if type.is_float else element == f"i{type.bits}")
    bits = count * (int(element[1:]) if re.fullmatch(r"i\d+", element) else _FLOAT_BITS.get(element, 0))
    return declared.startswith("ptr") or lanes * type.bits <= bits <= max(
        _padded(lanes) * type.bits, _LEAST_CARRIER_BITS
    )


def _returns_in_memory(head: Head) -> bool:
    return any("sret(" in param for param in head.params[:1])


def fits(head: Head, symbol: Symbol) -> bool:
    declared = [_type_of(param) for param in head.params]
    if not _returns_in_memory(head):
        declared.insert(0, "" if head.result.startswith("ptr") else head.result)
    shapes = [(symbol.signature.result, symbol.lanes), *symbol.shapes]
    return len(declared) == len(shapes) and all(
        _carries(type, *shape) for type, shape in zip(declared, shapes, strict=True)
    )


def _structure_result(head: Head) -> str:
    found = re.search(r"(\{ .* \}) $", head.before)
    return found[1] if found else ""


def yields(head: Head, composite: Composite) -> bool:
    """An intrinsic's types are those of its name. C's function returns at most one result, and stores the others."""
    if head.name.startswith("llvm."):
        return True
    first, *others = (formula.signature for formula in composite.results)
    result, stored = (head.result, len(others) + 1) if head.result == "void" else (llvm_type(first.result), len(others))
    wanted = [*map(llvm_type, first.args), *["ptr"] * stored]
    return head.result == result and [_type_of(param) for param in head.params] == wanted


def gather(head: Head, name: str, parts: Sequence[Head], attributes: str) -> str:
    """Define a function whose results are those of the `parts`: in a structure, or returned and through pointers."""
    params = [f"{_type_of(param)} %p{at}" for at, param in enumerate(head.params)]
    arity, structure = len(parts[0].params), _structure_result(head)
    args, pointers = ", ".join(params[:arity]), params[arity:]
    lines = [f"%r{at} = call {part.result} @{part.name}({args})" for at, part in enumerate(parts)]
    results = [f"{part.result} %r{at}" for at, part in enumerate(parts)]
    if structure:
        returned = f"{structure} poison"
        for at, result in enumerate(results):
            lines.append(f"%s{at} = insertvalue {returned}, {result}, {at}")
            returned = f"{structure} %s{at}"
    else:
        returned = "void" if head.result == "void" else results.pop(0)
        lines += [f"store {result}, {pointer}" for result, pointer in zip(results, pointers, strict=True)]
    signature = f"{''.join(_CONVENTION.findall(head.before))}{structure or head.result} @{name}({', '.join(params)})"
    first = f"define internal {signature} alwaysinline nounwind {attributes} {{"
    return "\n  ".join([first, *lines, f"ret {returned}"]) + "\n}"


class Adapter:
    """`call` gives the instruction that applies the routine to operands. With `is_simd` those may be vectors."""

    def __init__(self, symbol: Symbol, call: Callable[[Sequence[Typed]], str], is_simd: bool) -> None:
        self._symbol, self._call, self._is_simd = symbol, call, is_simd
        self._lines: list[str] = []

    def define(self, head: Head, name: str, attributes: str) -> str:
        symbol, in_memory = self._symbol, _returns_in_memory(head)
        given = [Typed(_type_of(param), 1, f"%p{at}") for at, param in enumerate(head.params)]
        args = [
            self._recast(each, element_type(type), lanes)
            for each, (type, lanes) in zip(given[in_memory:], symbol.shapes, strict=True)
        ]
        result = self._apply(args)
        if in_memory:
            self._lines += [f"store {result}, {given[0]}, align 1", "ret void"]
        else:
            self._lines.append(f"ret {self._recast(result, head.result, 1)}")
        params = ", ".join(f"{param} {each.text}" for param, each in zip(head.params, given, strict=True))
        convention = "".join(_CONVENTION.findall(head.before))
        first = f"define internal {convention}{head.result} @{name}({params}) alwaysinline nounwind {attributes} {{"
        return "\n  ".join([first, *self._lines]) + "\n}"

    def _emit(self, element: str, lanes: int, instruction: str) -> Typed:
        result = Typed(element, lanes, f"%t{len(self._lines)}")
        self._lines.append(f"{result.text} = {instruction}")
        return result

    def _recast(self, value: Typed, element: str, lanes: int) -> Typed:
        """The same bytes as another type, or what a pointer points to."""
        wanted = Typed(element, lanes, value.text)
        if value.type == wanted.type:
            return wanted
        if not value.type.startswith("ptr"):
            slot = self._emit("ptr", 1, f"alloca {{ {value.type}, {wanted.type} }}")
            self._lines += [f"store {wanted.type} zeroinitializer, {slot}", f"store {value}, {slot}"]
            value = slot
        return self._emit(element, lanes, f"load {wanted.type}, {value}, align 1")

    def _apply(self, args: list[Typed]) -> Typed:
        lanes, element = self._symbol.lanes, element_type(self._symbol.signature.result)
        if lanes == 1:
            return self._emit(element, 1, self._call(args))
        if self._is_simd:
            wide = self._call([self._resize(arg, _padded(lanes)) for arg in args])
            return self._resize(self._emit(element, _padded(lanes), wide), lanes)
        result = Typed(element, lanes, "poison")
        for lane in range(lanes):
            scalar = self._emit(element, 1, self._call([self._lane(arg, lane) for arg in args]))
            result = self._emit(element, lanes, f"insertelement {result}, {scalar}, i32 {lane}")
        return result

    def _lane(self, value: Typed, lane: int) -> Typed:
        return value if value.lanes == 1 else self._emit(value.element, 1, f"extractelement {value}, i32 {lane}")

    def _resize(self, value: Typed, lanes: int) -> Typed:
        """Added lanes repeat real ones, so they take no slow path of their own."""
        type, text = f"<{value.lanes} x {value.element}>", value.text
        if value.lanes == 1:
            text = self._emit(value.element, 1, f"insertelement {type} poison, {value}, i32 0").text
        order = ", ".join(f"i32 {lane % value.lanes}" for lane in range(lanes))
        return self._emit(
            value.element, lanes, f"shufflevector {type} {text}, {type} poison, <{lanes} x i32> <{order}>"
        )
