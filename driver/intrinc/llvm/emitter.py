"""Writes the instructions of one LLVM function as text.

16-bit floats are carried as `i16`, so LLVM never has a reason to call a run-time library for them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from intrinc.ir.layout import Names, ascii_identifier
from intrinc.ir.nodes import Buffer, Function, Variable
from intrinc.ir.types import Number, Type, boolean, f32, f64
from intrinc.ir.value import Value
from intrinc.llvm.instructions import Typed, element_type


class Emitter:
    def __init__(self) -> None:
        self.globals: dict[str, None] = {}
        """The module's declarations and globals, in order."""
        self._symbols = Names(spell=ascii_identifier)
        self._lines: list[str] = []
        self._allocations: list[str] = []
        self._texts: dict[Value | Variable | Buffer, str] = {}
        self._count = 0

    def _symbol(self, thing: Function | Buffer) -> str:
        is_extern = isinstance(thing, Function) and thing.result is None
        return f'@"{thing.name}"' if is_extern else f"@{self.private_name(self._symbols.of(thing, thing.name))}"

    def private_name(self, name: str) -> str:
        """A symbol that no kernel or extern can have."""
        return f"intrinc${name}"

    def _definition(self, head: str) -> str:
        text = "\n  ".join([head + " {", *self._allocations, *self._lines]) + "\n}"
        self._allocations, self._lines = [], []
        return text

    def line(self, text: str) -> None:
        self._lines.append(text)

    def _fresh(self) -> str:
        self._count += 1
        return f"v{self._count}"

    def emit(self, element: str, instruction: str, lanes: int = 1) -> Typed:
        result = Typed(element, lanes, "%" + self._fresh())
        self._lines.append(f"{result.text} = {instruction}")
        return result

    def call(self, name: str, element: str | None, args: Sequence[Typed | str], lanes: int = 1) -> Typed:
        """Declare and call a function. An argument given as text has its type before its last space."""
        result = Typed(element or "void", lanes, "")
        types = [arg.type if isinstance(arg, Typed) else arg.rpartition(" ")[0] for arg in args]
        bare_types = ", ".join(type.partition(" align")[0] for type in types)
        self.globals[f"declare {result.type} @{name}({bare_types})"] = None
        text = f"call {result.type} @{name}({', '.join(map(str, args))})"
        if element is None:
            self.line(text)
            return result
        return self.emit(element, text, lanes)

    def operand(self, value: Value, lanes: int = 0) -> Typed:
        """`value`, repeated across `lanes` if it is a scalar."""
        element = element_type(value.type)
        if value.op == "const":
            scalar = constant_text(value.number, value.type)
            return Typed(element, lanes or 1, f"splat ({element} {scalar})" if lanes > 1 else scalar)
        typed = Typed(element, value.lanes, self._texts[value])
        return self.pick(typed, [0] * lanes) if lanes > value.lanes else typed

    def operands(self, node: Value) -> list[Typed]:
        return [self.operand(arg, node.lanes) for arg in node.args]

    def pick(self, source: Typed, positions: Sequence[int], second: Typed | None = None) -> Typed:
        """The lanes at `positions`, counting on into `second`. One lane is a scalar."""
        if list(positions) == list(range(source.lanes)):
            return source
        if len(positions) == 1:
            return self.emit(source.element, f"extractelement {source}, i32 {positions[0]}")
        type, text = f"<{source.lanes} x {source.element}>", source.text
        if source.lanes == 1:
            text = self.emit(source.element, f"insertelement {type} poison, {source}, i32 0").text
        order = f"<{len(positions)} x i32> <{', '.join(f'i32 {position}' for position in positions)}>"
        return self.emit(
            source.element, f"shufflevector {type} {text}, {second or f'{type} poison'}, {order}", len(positions)
        )

    def join(self, scalars: Sequence[Typed]) -> Typed:
        vector = Typed(scalars[0].element, len(scalars), "poison")
        for lane, scalar in enumerate(scalars):
            vector = self.emit(vector.element, f"insertelement {vector}, {scalar}, i32 {lane}", vector.lanes)
        return vector

    def branch(
        self, condition: Typed, then: Callable[[], None], otherwise: Callable[[], None], rare: bool = False
    ) -> None:
        first, second, after = self._fresh(), self._fresh(), self._fresh()
        weights = ", !prof !0" if rare else ""
        self.line(f"br {condition}, label %{first}, label %{second}{weights}")
        for label, write in ((first, then), (second, otherwise)):
            self.line(f"{label}:")
            write()
            self.line(f"br label %{after}")
        self.line(f"{after}:")

    def by_register(self, width: int, args: Sequence[Typed], apply: Callable[..., Typed]) -> Typed:
        """Apply an instruction that takes exactly `width` lanes to operands with more lanes, or fewer."""
        lanes = args[0].lanes
        parts = [
            apply(*(self.pick(arg, [(first + lane) % lanes for lane in range(width)]) for arg in args))
            for first in range(0, lanes, width)
        ]
        while len(parts) > 1:
            parts = [self.pick(a, range(2 * a.lanes), b) for a, b in zip(parts[::2], parts[1::2], strict=True)]
        return self.pick(parts[0], range(lanes))

    def allocate(self, type: str) -> str:
        self._allocations.append(f"%{self._fresh()} = alloca {type}")
        return self._allocations[-1].partition(" ")[0]


def constant_text(number: Number, type: Type) -> str:
    if type in (f32, f64):
        return f"0x{f64.to_bits(number):016X}"
    return str(bool(number)).lower() if type is boolean else str(type.signed.fit(type.to_bits(number)))
