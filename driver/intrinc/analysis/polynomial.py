"""Polynomials with integer coefficients. An unknown is a value's serial number, so later values sort later."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property

Monomial = tuple[int, ...]
"""The unknowns that are multiplied, in order."""


class Polynomial:
    def __init__(self, terms: Iterable[tuple[Monomial, int]]) -> None:
        sums: dict[Monomial, int] = defaultdict(int)
        for monomial, coefficient in terms:
            sums[monomial] += coefficient
        self.terms = {monomial: coefficient for monomial, coefficient in sums.items() if coefficient}
        self.latest = max([monomial[-1] for monomial in self.terms if monomial], default=None)
        """The unknown that was defined last, or None for a constant."""

    @staticmethod
    def unknown(serial: int) -> Polynomial:
        return Polynomial([((serial,), 1)])

    @staticmethod
    def of(value: Polynomial | int) -> Polynomial:
        return Polynomial([((), value)]) if isinstance(value, int) else value

    def __add__(self, other: Polynomial | int) -> Polynomial:
        return Polynomial([*self.terms.items(), *Polynomial.of(other).terms.items()])

    def __sub__(self, other: Polynomial | int) -> Polynomial:
        return Polynomial([*self.terms.items(), *((a, -x) for a, x in Polynomial.of(other).terms.items())])

    def __rsub__(self, other: int) -> Polynomial:
        return Polynomial.of(other) - self

    def __neg__(self) -> Polynomial:
        return self * -1

    def __mul__(self, other: Polynomial | int) -> Polynomial:
        factors = Polynomial.of(other).terms.items()
        return Polynomial((tuple(sorted(a + b)), x * y) for a, x in self.terms.items() for b, y in factors)

    def equals(self, other: Polynomial) -> bool:
        return self.terms == other.terms

    @property
    def offset(self) -> int:
        """The constant term."""
        return self.terms.get((), 0)

    @property
    def constant(self) -> int | None:
        return self.offset if self.latest is None else None

    @property
    def varying(self) -> Hashable:
        """Equal for polynomials that differ only in their offsets."""
        return frozenset((monomial, factor) for monomial, factor in self.terms.items() if monomial)

    @property
    def unknowns(self) -> set[int]:
        return {serial for monomial in self.terms for serial in monomial}

    @property
    def degree(self) -> int:
        return max(map(len, self.terms), default=0)

    @cached_property
    def highest(self) -> dict[Monomial, int]:
        """The terms of the greatest degree."""
        degree = self.degree
        return {monomial: factor for monomial, factor in self.terms.items() if len(monomial) == degree}

    def slope(self, serial: int | None) -> Polynomial:
        """What an unknown is multiplied by. Where it is squared, the result still holds it."""
        return Polynomial(
            (_without_one(monomial, serial), factor) for monomial, factor in self.terms.items() if serial in monomial
        )


def _without_one(monomial: Monomial, serial: int | None) -> Monomial:
    position = monomial.index(serial)
    return monomial[:position] + monomial[position + 1 :]
