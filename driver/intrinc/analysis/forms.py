"""Integer values as polynomials, so that however an index is spelt, it has one form."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from intrinc.analysis.polynomial import Polynomial
from intrinc.ir.types import i64
from intrinc.ir.value import Value, const

INDEX_OPERATIONS = ("floordiv", "mod", "left_shift", "right_shift", "min", "max")
"""Integer operations that the analysis reads, and would not recognise in what a rule makes of them."""

_MOST_TERMS = 16
_HIGHEST_DEGREE = 8

_RING_OPERATIONS: dict[str, Callable[..., Polynomial]] = {
    "add": lambda x, y: x + y,
    "sub": lambda x, y: x - y,
    "mul": lambda x, y: x * y,
    "neg": lambda x: -x,
    "bitwise_not": lambda x: -1 - x,
    "left_shift": lambda x, count: x * (1 << count.offset),
    "convert": lambda x: x,
    "bitcast": lambda x: x,
}


def is_ring_operation(value: Value) -> bool:
    """Whether the value is a polynomial of its arguments, until it wraps."""
    if value.op not in _RING_OPERATIONS or not (value.type.is_integer and value.args[0].type.is_integer):
        return False
    return value.op != "left_shift" or _shift_count(value) is not None


def expand(value: Value, polynomial_of: Callable[[Value], Polynomial]) -> Polynomial | None:
    """A ring operation applied to its arguments' polynomials, unless the result is too large to be of use."""
    result = _RING_OPERATIONS[value.op](*map(polynomial_of, value.args))
    return result if len(result.terms) <= _MOST_TERMS and result.degree <= _HIGHEST_DEGREE else None


def _shift_count(shift: Value) -> int | None:
    count = shift.args[1].integer
    return count if count is not None and 0 <= count < shift.type.bits else None


class Division(NamedTuple):
    """The floored quotient of a value by a positive constant, or the remainder."""

    dividend: Value
    divisor: int
    is_remainder: bool


def as_division(value: Value) -> Division | None:
    """`i // 8` and `i >> 3` are one division, and so are `i % 8` and `i & 7`."""
    if not value.type.is_integer:
        return None
    if value.op in ("floordiv", "mod") and (divisor := value.args[1].integer or 0) > 0:
        return Division(value.args[0], divisor, value.op == "mod")
    if value.op == "right_shift" and (count := _shift_count(value)) is not None:
        return Division(value.args[0], 1 << count, False)
    if value.op == "bitwise_and":
        for dividend, mask in (value.args, value.args[::-1]):
            if mask.integer is not None and mask.integer >= 0 and (mask.integer + 1).bit_count() == 1:
                return Division(dividend, mask.integer + 1, True)
    return None


class Forms:
    """Like the arithmetic that it stands for, the form of a 64-bit value is exact modulo 2**64.

    A narrower value wraps sooner, so it is an unknown here. The pass `simplify` widens those that do not wrap.
    """

    def __init__(self) -> None:
        self._forms: dict[Value, Polynomial] = {}
        self._unknowns: dict[int, Value] = {}

    def __getitem__(self, value: Value) -> Polynomial:
        # With a stack of its own, since a chain of additions can be as long as the kernel.
        pending = [value]
        while pending:
            last = pending[-1]
            missing = [arg for arg in last.args if arg not in self._forms] if self._expands(last) else []
            if last not in self._forms and missing:
                pending += missing
            elif pending.pop() not in self._forms:
                self._forms[last] = self._work_out(last)
        return self._forms[value]

    @staticmethod
    def _expands(value: Value) -> bool:
        return value.type.bits == 64 and is_ring_operation(value) and value.args[0].type.bits == 64

    def _work_out(self, value: Value) -> Polynomial:
        if value.integer is not None:
            return Polynomial.of(_wrapped(value.integer))
        form = expand(value, self._forms.__getitem__) if self._expands(value) else None
        if form is not None:
            return Polynomial((monomial, _wrapped(factor)) for monomial, factor in form.terms.items())
        self._unknowns[value.serial] = value
        return Polynomial.unknown(value.serial)

    def is_unknown(self, value: Value) -> bool:
        """Whether the form of the value is just itself."""
        return self[value].latest == value.serial

    def assume_equal(self, value: Value, other: Value) -> None:
        self._forms[value] = self[other]

    def unknowns(self, form: Polynomial) -> list[Value]:
        return [self._unknowns[serial] for serial in sorted(form.unknowns)]

    def build(self, form: Polynomial, copies: Mapping[Value, Value]) -> Value:
        """The form as an i64 in the active builder, with `copies` in place of the unknowns that it has."""
        factors = {unknown.serial: copies.get(unknown, unknown).to(i64) for unknown in self.unknowns(form)}
        total = const(0, i64)
        # Earlier values first, so that the part that an inner loop does not change can be hoisted.
        for monomial in sorted(form.terms, key=lambda monomial: monomial[::-1]):
            total += math.prod(map(factors.__getitem__, monomial), start=const(form.terms[monomial], i64))
        return total


def _wrapped(number: int) -> int:
    return int(i64.fit(number))
