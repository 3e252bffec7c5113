"""Inequalities between integer values that hold at one point of a kernel, and proofs from them.

A fact or a goal is a polynomial that is not negative. A goal's latest unknown is eliminated against a fact that bounds
it, as in Fourier-Motzkin elimination, until a constant is left. Arithmetic is expanded only where it does not wrap.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from intrinc.analysis.forms import as_division, expand, is_ring_operation
from intrinc.analysis.intervals import Interval, interval
from intrinc.analysis.polynomial import Polynomial
from intrinc.ir.nodes import Range, Variable
from intrinc.ir.types import boolean
from intrinc.ir.value import Value

NEGATIONS = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "eq": "ne", "ne": "eq"}
COMPARISONS = frozenset(NEGATIONS)

_STEPS_FOR_A_PROOF = 200
_MOST_CONDITIONS = 200
_DEEPEST_EXPANSION = 24
_FACTS_AT_EACH_END = 12


class _Learned(NamedTuple):
    fact: Polynomial
    replaced: Polynomial | None
    """The weaker fact that it took the place of."""


class Facts:
    def __init__(self) -> None:
        self.variable_intervals: dict[Variable, Interval] = {}
        self._facts: dict[int | None, dict[Hashable, Polynomial]] = defaultdict(dict)
        """By latest unknown. Of those that differ only in their constants, just the strongest is kept."""
        self._learned: list[_Learned] = []
        self._nonzero: list[Polynomial] = []
        self._terms: dict[Value, Polynomial] = {}
        self._choices: dict[int, Value] = {}
        """The unknowns that equal one of their last two arguments."""
        self._steps_left: int | None = None
        self._depth = 0

    @contextmanager
    def scope(self) -> Iterator[None]:
        """What is assumed inside is forgotten after."""
        facts, nonzero, terms = len(self._learned), len(self._nonzero), len(self._terms)
        try:
            yield
        finally:
            del self._nonzero[nonzero:]
            while len(self._learned) > facts:
                fact, replaced = self._learned.pop()
                if replaced:
                    self._facts[fact.latest][fact.varying] = replaced
                else:
                    del self._facts[fact.latest][fact.varying]
            while len(self._terms) > terms:
                self._terms.popitem()

    # Learning

    def know(self, *nonnegative: Polynomial) -> None:
        for fact in nonnegative:
            facts, varying = self._facts[fact.latest], fact.varying
            like = facts.get(varying)
            if like is None or fact.offset < like.offset:
                facts[varying] = fact
                self._learned.append(_Learned(fact, like))

    def assume(self, condition: Value, truth: bool = True) -> None:
        pending = [(condition, truth)]
        for condition, truth in pending:
            conjunction = "bitwise_and" if truth else "bitwise_or"
            if condition.op == "unlikely":
                pending.append((condition.args[0], truth))
            elif condition.op == "bitwise_not":
                pending.append((condition.args[0], not truth))
            elif condition.op == conjunction and len(pending) < _MOST_CONDITIONS:
                pending += [(arg, truth) for arg in condition.args]
            elif condition.op in COMPARISONS and condition.args[0].type.is_integer:
                relation = condition.op if truth else NEGATIONS[condition.op]
                self.assume_sign(relation, self._excess(condition))

    def assume_sign(self, relation: str, excess: Polynomial) -> None:
        """Learn that `excess` stands in this relation to 0."""
        if relation == "ne":
            self._nonzero.append(excess)
            self.know(*(side - 1 for side in (excess, -excess) if self.proves(side)))
        else:
            for fact in _as_goals(relation, excess):
                self.know(fact, *self._projections(fact))

    def _projections(self, fact: Polynomial) -> list[Polynomial]:
        """What the fact says of its earlier unknowns alone: `ld >= n` gives `ld >= 0`."""
        if fact.latest is None:
            return []
        cancelling = (fact + bound for bound in self._facts_about(fact.latest) if len(bound.unknowns) == 1)
        return [each for each in cancelling if each.latest not in (fact.latest, None)]

    def assume_in(self, index: Value, range: Range) -> None:
        start, stop, position = self.term(range.start), self.term(range.stop), self.term(index)
        low, high = (stop + 1, start) if range.descends else (start, stop - 1)
        self.know(high - low, position - low, high - position)

    # Values as polynomials

    def term(self, value: Value, never_wraps: bool = False) -> Polynomial:
        """The value as a polynomial that equals it exactly. With `never_wraps`, the caller vouches for that."""
        if value.op == "const":
            return Polynomial.of(int(value.number))
        if value not in self._terms:
            self._depth += 1
            try:
                self._terms[value] = self._work_out(value, never_wraps)
            finally:
                self._depth -= 1
        return self._terms[value]

    def is_exact(self, value: Value) -> bool:
        """Whether this is a ring operation that does not wrap here."""
        return is_ring_operation(value) and self.term(value).latest != value.serial

    def fits(self, term: Polynomial, limits: Interval) -> bool:
        return self.proves(term - limits.low) and self.proves(limits.high - term)

    def _excess(self, comparison: Value) -> Polynomial:
        return self.term(comparison.args[0]) - self.term(comparison.args[1])

    def _work_out(self, value: Value, never_wraps: bool) -> Polynomial:
        may_look_inside = self._depth <= _DEEPEST_EXPANSION
        if may_look_inside and is_ring_operation(value):
            result = expand(value, lambda arg: self.term(arg, never_wraps))
            is_usable = result is not None and all(abs(factor) < 1 << 64 for factor in result.terms.values())
            if result is not None and is_usable and (never_wraps or self.fits(result, Interval.of_type(value.type))):
                return result
        unknown = Polynomial.unknown(value.serial)
        limits = self.variable_intervals.get(value.variable) if value.op == "read" else None
        low, high = limits or interval(value)
        self.know(unknown - low, high - unknown)
        if may_look_inside:
            self._relate_to_arguments(value, unknown, never_wraps)
        return unknown

    def _relate_to_arguments(self, value: Value, unknown: Polynomial, never_wraps: bool) -> None:
        if value.op in ("min", "max", "select"):
            self._choices[value.serial] = value
        division = as_division(value)
        if division and not division.is_remainder:
            remainder = self.term(division.dividend, never_wraps) - unknown * division.divisor
            self.know(remainder, division.divisor - 1 - remainder)
        elif value.op == "min":
            self.know(*(self.term(arg, never_wraps) - unknown for arg in value.args))
        elif value.op == "max":
            self.know(*(unknown - self.term(arg, never_wraps) for arg in value.args))
        elif value.op == "mod" and self.proves(self.term(value.args[1]) - 1):
            self.know(unknown, self.term(value.args[1]) - 1 - unknown)
        elif value.op == "bitwise_and":
            for mask in map(self.term, value.args):
                if self.proves(mask):
                    self.know(unknown, mask - unknown)

    # Proving

    def decide(self, condition: Value, depth: int = 4) -> bool | None:
        """What a condition surely is here, or None if that was not found."""
        if condition.constant is not None:
            return bool(condition.constant)
        if condition.op == "bitwise_and" and condition.type is boolean and depth:
            return all(self.decide(arg, depth - 1) for arg in condition.args) or None
        if condition.op not in COMPARISONS or not condition.args[0].type.is_integer:
            return None
        excess = self._excess(condition)
        if self.proves_sign(condition.op, excess):
            return True
        return False if self.proves_sign(NEGATIONS[condition.op], excess) else None

    def proves_sign(self, relation: str, excess: Polynomial) -> bool:
        if relation == "ne":
            return self._is_nonzero_by_form(excess) or self.proves(excess - 1) or self.proves(-excess - 1)
        return all(map(self.proves, _as_goals(relation, excess)))

    def _is_nonzero_by_form(self, term: Polynomial) -> bool:
        """By the GCD test, or because just that was assumed."""
        step = math.gcd(*(factor for monomial, factor in term.terms.items() if monomial))
        if step and term.offset % step:
            return True
        return any(known.equals(term) or known.equals(-term) for known in self._nonzero[-_FACTS_AT_EACH_END:])

    def proves(self, goal: Polynomial) -> bool:
        """Whether `goal >= 0` follows from what is known. False means only that no proof was found."""
        if self._steps_left is not None:
            # A proof that this one is part of pays for it.
            return self._search(goal)
        self._steps_left = _STEPS_FOR_A_PROOF
        try:
            return self._search(goal)
        finally:
            self._steps_left = None

    def _search(self, goal: Polynomial) -> bool:
        latest = goal.latest
        if latest is None:
            return goal.offset >= 0
        if not self._steps_left:
            return False
        self._steps_left -= 1
        facts = self._facts_about(latest)
        # A fact with the goal's very products cancels them all at once.
        if any(fact.highest == goal.highest and self._search(goal - fact) for fact in facts):
            return True
        slope = goal.slope(latest)
        sign = self._sign(slope)
        for fact in facts:
            if not self._steps_left:
                return False
            weight = (fact.slope(latest).constant or 0) * sign
            # Both sides are integers, so `weight * goal > -weight` is enough.
            if weight > 0 and self._search(goal * weight - fact * slope * sign + (weight - 1)):
                return True
        choice = self._choices.get(latest)
        return choice is not None and self._holds_either_way(goal, choice)

    def _sign(self, polynomial: Polynomial) -> int:
        """1 if it is never negative, -1 if it is never positive, and else 0."""
        if self._search(polynomial):
            return 1
        return -1 if self._search(-polynomial) else 0

    def _facts_about(self, unknown: int) -> list[Polynomial]:
        """Newest first. Of many, the newest and the oldest, which are those of its type and its loop."""
        known = self._facts[unknown].values()
        newest = list(islice(reversed(known), _FACTS_AT_EACH_END))
        oldest = list(islice(known, min(_FACTS_AT_EACH_END, len(known) - len(newest))))
        return [*newest, *reversed(oldest)]

    def _holds_either_way(self, goal: Polynomial, choice: Value) -> bool:
        slope, unknown = goal.slope(choice.serial), Polynomial.unknown(choice.serial)
        for truth, arm in zip((True, False), choice.args[-2:], strict=True):
            with self.scope():
                if choice.op == "select":
                    self.assume(choice.args[0], truth)
                if not self._search(goal + slope * (self.term(arm) - unknown)):
                    return False
        return True


def _as_goals(relation: str, excess: Polynomial) -> list[Polynomial]:
    """Polynomials that are all at least 0 just when `excess` stands in this relation to 0."""
    if relation == "eq":
        return [excess, -excess]
    side = excess if relation in ("gt", "ge") else -excess
    return [side - 1 if relation in ("gt", "lt") else side]
