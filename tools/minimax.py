"""Weighted minimax polynomial fits in MPFR, with coefficients rounded to the type that they will run in."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import gmpy2
from gmpy2 import mpfr

Real = Any
_POINTS_FOR_A_TERM = 24
_EXCHANGES = 12


def rounded(x: Real, bits: int) -> Real:
    return mpfr(mpfr(x, bits))


def split(x: Real, *bits: int) -> list[Real]:
    """`x` as a sum of parts with these precisions."""
    parts: list[Real] = []
    for precision in bits:
        parts.append(rounded(x - sum(parts), precision))
    return parts


def _solve(rows: list[list[Real]]) -> list[Real]:
    """Gaussian elimination on an augmented matrix."""
    rows = [list(row) for row in rows]
    for column in range(len(rows)):
        pivot = max(range(column, len(rows)), key=lambda row: abs(rows[row][column]))
        rows[column], rows[pivot] = rows[pivot], rows[column]
        for row in range(len(rows)):
            if row != column:
                factor = rows[row][column] / rows[column][column]
                rows[row] = [x - factor * y for x, y in zip(rows[row], rows[column], strict=True)]
    return [row[-1] / row[position] for position, row in enumerate(rows)]


class Fit:
    """Minimises the largest `weight(t) * |P(t) - function(t)|` over Chebyshev points of an interval."""

    def __init__(
        self, function: Callable[[Real], Real], weight: Callable[[Real], Real], low: Real, high: Real, terms: int
    ):
        count = _POINTS_FOR_A_TERM * (terms + 1)
        middle, radius = (mpfr(low) + high) / 2, (mpfr(high) - low) / 2
        self.points = [middle - radius * gmpy2.cos(gmpy2.const_pi() * (k + 0.5) / count) for k in range(count)]
        self.targets = [function(t) for t in self.points]
        self.weights = [abs(weight(t)) for t in self.points]
        self.terms = terms
        self.coefficients = self._remez()

    def errors(self, coefficients: Sequence[Real]) -> list[Real]:
        errors = []
        for t, target, weight in zip(self.points, self.targets, self.weights, strict=True):
            total = mpfr(0)
            for coefficient in reversed(coefficients):
                total = total * t + coefficient
            errors.append((total - target) * weight)
        return errors

    @cached_property
    def error(self) -> Real:
        return max(map(abs, self.errors(self.coefficients)))

    def _remez(self) -> list[Real]:
        reference = [_POINTS_FOR_A_TERM * k + _POINTS_FOR_A_TERM // 3 for k in range(self.terms + 1)]
        for _ in range(_EXCHANGES):
            rows = [
                [*(self.points[at] ** k for k in range(self.terms)), (-1) ** turn / self.weights[at], self.targets[at]]
                for turn, at in enumerate(reference)
            ]
            coefficients = _solve(rows)[:-1]
            previous, reference = reference, _alternating_peaks(self.errors(coefficients), len(reference))
            if reference == previous:
                break
        return coefficients

    def round_to(self, precision: int, paired: int) -> list[list[Real]]:
        """Round from the constant term up. The later terms take up each rounding error, in the least-squares sense."""
        moments = [
            sum(w * w * t**k for t, w in zip(self.points, self.weights, strict=True)) for k in range(2 * self.terms)
        ]
        exact, result = list(self.coefficients), []
        for power in range(self.terms):
            result.append(split(exact[power], *[precision] * (2 if power < paired else 1)))
            lost, later = exact[power] - sum(result[-1]), range(power + 1, self.terms)
            shares = _solve([[*(moments[row + k] for k in later), moments[row + power]] for row in later])
            for k, share in zip(later, shares, strict=True):
                exact[k] += lost * share
        return result


def _alternating_peaks(errors: list[Real], count: int) -> list[int]:
    peaks: list[int] = []
    for at, error in enumerate(errors):
        if not peaks or (error < 0) != (errors[peaks[-1]] < 0):
            peaks.append(at)
        elif abs(error) > abs(errors[peaks[-1]]):
            peaks[-1] = at
    while len(peaks) > count:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks
