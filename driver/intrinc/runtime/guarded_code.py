"""Writes LLVM IR that goes on only while its guards hold, and otherwise jumps to the block `decline`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from intrinc.artifact.signature import Formula
from intrinc.ir.types import TYPES, Type, i64

_CHECKED = {"add": "sadd", "sub": "ssub", "mul": "smul"}


class GuardedCode:
    """The body of one function. Operands are LLVM's text for them."""

    def __init__(self) -> None:
        self._allocations: list[str] = []
        self._lines: list[str] = []

    def text(self) -> str:
        return "\n".join([*self._allocations, *self._lines])

    def emit(self, *lines: str) -> None:
        self._lines += lines

    def let(self, instruction: str) -> str:
        name = f"%v{len(self._lines)}"
        self.emit(f"{name} = {instruction}")
        return name

    def variable(self, type: str, initial: str | int | None = None) -> str:
        name = f"%variable{len(self._allocations)}"
        self._allocations.append(f"{name} = alloca {type}, align 8")
        if initial is not None:
            self.store(type, initial, name)
        return name

    def load(self, type: str, pointer: str, offset: int = 0) -> str:
        if offset:
            pointer = self.let(f"getelementptr i8, ptr {pointer}, i64 {offset}")
        return self.let(f"load {type}, ptr {pointer}")

    def store(self, type: str, value: str | int, pointer: str) -> None:
        self.emit(f"store {type} {value}, ptr {pointer}")

    def require(self, condition: str) -> None:
        """The `condition` is an instruction, as it is for `when`."""
        holds = self.let(condition)
        label = f"holds{len(self._lines)}"
        self.emit(f"br i1 {holds}, label %{label}, label %decline", f"{label}:")

    @contextmanager
    def when(self, condition: str) -> Iterator[None]:
        holds = self.let(condition)
        label = f"when{len(self._lines)}"
        self.emit(f"br i1 {holds}, label %{label}, label %{label}.end", f"{label}:")
        yield
        self.emit(f"br label %{label}.end", f"{label}.end:")

    def require_between(self, number: str, least: int, greatest: int) -> None:
        self.require(f"icmp sge i64 {number}, {least}")
        self.require(f"icmp sle i64 {number}, {greatest}")

    def require_fits(self, number: str, type: Type) -> None:
        self.require_between(number, type.min, min(type.max, i64.max))

    def evaluate(self, formula: Formula, numbers: Mapping[str, str]) -> str:
        """As `sizes.evaluate`, in i64. It declines on overflow, and wherever the two might differ."""
        if isinstance(formula, str):
            return numbers[formula]
        if isinstance(formula, int):
            if formula > i64.max:
                return self._decline()
            return str(formula)
        result = self.integer_op(formula.op, *(self.evaluate(arg, numbers) for arg in formula.args))
        self.require_fits(result, TYPES[formula.type_name])
        return result

    def integer_op(self, op: str, *args: str) -> str:
        match op, args:
            case "add" | "sub" | "mul", (a, b):
                pair = self.let(f"call {{i64, i1}} @llvm.{_CHECKED[op]}.with.overflow.i64(i64 {a}, i64 {b})")
                overflows = self.let(f"extractvalue {{i64, i1}} {pair}, 1")
                self.require(f"icmp eq i1 {overflows}, false")
                return self.let(f"extractvalue {{i64, i1}} {pair}, 0")
            case "neg", (a,):
                return self.integer_op("sub", "0", a)
            case "min" | "max", (a, b):
                return self.let(f"call i64 @llvm.s{op}.i64(i64 {a}, i64 {b})")
            case "floordiv" | "mod", (a, b):
                self.require(f"icmp sge i64 {a}, 0")
                self.require(f"icmp sgt i64 {b}, 0")
                return self.let(f"{'udiv' if op == 'floordiv' else 'urem'} i64 {a}, {b}")
            case "left_shift", (a, count):
                self.require_between(count, 0, 62)
                return self.integer_op("mul", a, self.let(f"shl i64 1, {count}"))
            case "right_shift", (a, count):
                self.require_between(count, 0, 63)
                return self.let(f"ashr i64 {a}, {count}")
            case "convert" | "bitcast", (a,):
                return a
        return self._decline()

    def _decline(self) -> str:
        """Always. The operand that it gives is never used."""
        self.require("icmp ne i1 false, false")
        return "0"
