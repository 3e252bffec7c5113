"""Dependence testing: whether one iteration of a loop may read an element that another writes.

The loop's body is copied for two iterations, the second later than the first, and each pair of accesses is proved to
differ in some index. Where that fails, it is tried for each direction vector of the inner loops.
"""

from __future__ import annotations

import math
from collections import ChainMap, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from intrinc.analysis.facts import Facts
from intrinc.analysis.forms import Forms, as_division
from intrinc.analysis.intervals import Interval
from intrinc.analysis.polynomial import Polynomial
from intrinc.ir.nodes import Buffer, CountedLoop, For, Node, Range, Variable
from intrinc.ir.types import u64
from intrinc.ir.value import Value
from intrinc.ir.walks import MemoryAccess, accesses, assigned_variables, inside, local_arrays, memory_access
from intrinc.passes.transform import WithFacts

# Each access takes a copy of the body.
_MOST_ACCESSES_TO_PAIR = 64
_MOST_DIRECTIONS = 2
_MOST_REMAINDERS = 4
# No loop runs for long enough that a stride of this size would wrap around to the same element.
_LARGEST_STRIDE = 1 << 14
_WITHOUT_WRAPPING_TO_0 = Interval(-u64.max, u64.max)


class _Site(NamedTuple):
    """An access in one iteration."""

    access: MemoryAccess
    iteration: Value
    """The index of the tested loop."""
    indices: tuple[Value, ...]
    inner_loops: tuple[Value, ...]
    """The indices of the loops between the tested one and the access."""
    remainders: tuple[Value, ...]
    """The last few that the iteration has worked out, for its indices or its conditions."""


class _Remainder(NamedTuple):
    value: Polynomial
    dividend: Polynomial
    divisor: Polynomial


class _Invariants(NamedTuple):
    """What the loop reads and never writes. Every iteration sees the same there."""

    reads: dict[Variable, Value]
    read_only: dict[Buffer, Buffer]


def contended_buffers(loop: For, outside: WithFacts) -> list[Buffer]:
    """The buffers that iterations may pass values through. `outside` has reached the loop, and has its facts."""
    by_buffer: dict[Buffer, list[MemoryAccess]] = defaultdict(list)
    for access in accesses(inside(loop)):
        by_buffer[access.buffer].append(access)
    private = local_arrays(loop.body)
    suspects = [buffer for buffer, found in by_buffer.items() if buffer not in private and _may_conflict(found)]
    if not suspects:
        return []
    tester = _Tester(loop, outside)
    sites = tester.sites()
    suspects = [buffer for buffer in suspects if not tester.each_has_its_own(sites[buffer])]
    few = {buffer for buffer in suspects if len(by_buffer[buffer]) <= _MOST_ACCESSES_TO_PAIR}
    independent = few - tester.unproved_in_pairs(few) if few else few
    return [buffer for buffer in suspects if buffer not in independent]


def _may_conflict(found: Sequence[MemoryAccess]) -> bool:
    kinds = {(access.writes, access.is_atomic): access for access in found}.values()
    return any(_conflict(first, second) for first in kinds for second in kinds)


def _conflict(first: MemoryAccess, second: MemoryAccess) -> bool:
    """Two plain stores do not, since either may win, and nor do two atomic additions."""
    if first.writes and second.writes:
        return first.is_atomic != second.is_atomic
    return first.writes or second.writes


class _Tester:
    def __init__(self, loop: For, outside: WithFacts) -> None:
        self._loop, self._outside, self._facts = loop, outside, outside.facts
        self._forms = Forms()
        self._invariants = _invariants(loop, outside)

    def _iteration(self, visit: Callable[[_Site], None], after: Value | None = None) -> None:
        """Copy the body for some iteration, later than `after`, and visit each access while its facts hold."""
        probe = _Probe(self._outside, self._loop, self._invariants, visit)
        with self._facts.scope():
            self._facts.assume_in(probe.iteration, self._outside.range_of(self._loop))
            if after is not None:
                self._facts.know(self._facts.term(probe.iteration) - self._facts.term(after) - 1)
            probe.rewritten(self._loop.body, repeats=True)

    def sites(self) -> dict[Buffer, list[_Site]]:
        found: dict[Buffer, list[_Site]] = defaultdict(list)
        self._iteration(lambda site: found[site.access.buffer].append(site))
        return found

    def each_has_its_own(self, sites: Sequence[_Site]) -> bool:
        """The quick test: in some dimension, every index is `stride * i + c`, with the c's within one stride."""
        for indices in zip(*(site.indices for site in sites), strict=True):
            forms = [self._forms[index] for index in indices]
            stride = abs(forms[0].slope(sites[0].iteration.serial).constant or 0)
            has_only_outer_values = forms[0].latest == sites[0].iteration.serial
            offsets = [form.offset for form in forms]
            are_alike = all(form.varying == forms[0].varying for form in forms)
            if has_only_outer_values and are_alike and max(offsets) - min(offsets) < stride <= _LARGEST_STRIDE:
                return True
        return not sites

    def unproved_in_pairs(self, buffers: set[Buffer]) -> set[Buffer]:
        unproved: set[Buffer] = set()

        def with_later_iteration(first: _Site) -> None:
            buffer = first.access.buffer

            def test(second: _Site) -> None:
                if second.access.buffer is buffer and buffer not in unproved and _conflict(first.access, second.access):
                    directions = list(zip(first.inner_loops, second.inner_loops, strict=False))[:_MOST_DIRECTIONS]
                    if not self._differ(first, second, directions):
                        unproved.add(buffer)

            if buffer in buffers and buffer not in unproved:
                self._iteration(test, after=first.iteration)

        self._iteration(with_later_iteration)
        return unproved

    def _differ(self, first: _Site, second: _Site, directions: Sequence[tuple[Value, Value]]) -> bool:
        if self._differ_in_some_index(first, second):
            return True
        if not directions:
            return False
        inner_first, inner_second = directions[0]
        for relation in ("lt", "eq", "gt"):
            with self._facts.scope():
                self._facts.assume_sign(relation, self._facts.term(inner_second) - self._facts.term(inner_first))
                if not self._differ(first, second, directions[1:]):
                    return False
        return True

    def _differ_in_some_index(self, first: _Site, second: _Site) -> bool:
        with self._facts.scope():
            for one, other in zip(first.indices, second.indices, strict=True):
                distance = self._facts.term(other) - self._facts.term(one)
                if self._facts.proves_sign("ne", distance) or self._differ_modulo(one, other):
                    return True
                self._facts.assume_sign("eq", distance)
            pairs = product(self._remainders(first), self._remainders(second))
            return any(self._cannot_be_equal_yet_are(one, other) for one, other in pairs)

    def _remainders(self, site: _Site) -> Iterator[_Remainder]:
        term = self._facts.term
        in_indices = [unknown for index in site.indices for unknown in self._forms.unknowns(self._forms[index])]
        for value in dict.fromkeys(filter(_is_remainder, (*in_indices, *site.remainders))):
            division = as_division(value)
            if division:
                yield _Remainder(term(value), term(division.dividend), Polynomial.of(division.divisor))
            else:
                yield _Remainder(term(value), term(value.args[0]), term(value.args[1]))

    def _cannot_be_equal_yet_are(self, one: _Remainder, other: _Remainder) -> bool:
        """Numbers that are nearer than the divisor have the same remainder only if they are the same."""
        facts, gap = self._facts, other.dividend - one.dividend
        if not one.divisor.equals(other.divisor) or not facts.proves_sign("eq", other.value - one.value):
            return False
        is_near = facts.proves_sign("lt", gap - one.divisor) and facts.proves_sign("gt", gap + one.divisor)
        return is_near and facts.proves_sign("ne", gap)

    def _differ_modulo(self, one: Value, other: Value) -> bool:
        """An offset that may wrap hides the indices from the facts, but cancels in their forms."""
        distance = _in_terms(self._forms[other] - self._forms[one], self._forms, self._facts)
        if not self._facts.proves_sign("ne", distance):
            return False
        # With small factors, an index leaves its buffer, which stops the kernel, long before it comes round again.
        has_small_factors = all(abs(factor) <= _LARGEST_STRIDE for factor in distance.terms.values())
        return has_small_factors or self._facts.fits(distance, _WITHOUT_WRAPPING_TO_0)


def _is_remainder(value: Value) -> bool:
    division = as_division(value)
    return division.is_remainder if division else value.op == "mod" and value.type.is_integer


def _invariants(loop: For, outside: WithFacts) -> _Invariants:
    nodes = list(inside(loop))
    assigned = set(assigned_variables(loop.body))
    read = dict.fromkeys(node.variable for node in nodes if isinstance(node, Value) and node.op == "read")
    reads = {each: outside.builder.read(outside.variables.get(each, each)) for each in read if each not in assigned}
    found = list(accesses(nodes))
    unwritten = {access.buffer for access in found} - {access.buffer for access in found if access.writes}
    unwritten.difference_update(local_arrays(loop.body))
    return _Invariants(reads, {buffer: replace(buffer, access="in") for buffer in unwritten})


def _in_terms(form: Polynomial, forms: Forms, facts: Facts) -> Polynomial:
    terms = {unknown.serial: facts.term(unknown) for unknown in forms.unknowns(form)}
    total = Polynomial.of(0)
    for monomial, coefficient in form.terms.items():
        total += math.prod(map(terms.__getitem__, monomial), start=Polynomial.of(coefficient))
    return total


class _Probe(WithFacts):
    """Makes a copy that is thrown away, only to see each access with what is known there."""

    def __init__(self, outside: WithFacts, loop: For, invariants: _Invariants, visit: Callable[[_Site], None]) -> None:
        super().__init__(outside.builder, outside.context, outside.source)
        self.facts, self._invariants, self._visit = outside.facts, invariants, visit
        self.values, self.variables = ChainMap({}, outside.values), ChainMap({}, outside.variables)
        self.iteration = self.bind(loop.index)
        self._inner_loops: list[Value] = []
        self._remainders: deque[Value] = deque(maxlen=_MOST_REMAINDERS)

    @contextmanager
    def iterating(self, loop: CountedLoop, index: Value, range: Range) -> Iterator[None]:
        self._inner_loops.append(index)
        with super().iterating(loop, index, range):
            yield
        self._inner_loops.pop()

    def node(self, node: Node) -> None:
        access = memory_access(node)
        if access and access.buffer.is_writable:
            indices = self.each(access.indices)
            self._visit(_Site(access, self.iteration, indices, tuple(self._inner_loops), tuple(self._remainders)))
        super().node(node)

    def value(self, node: Value) -> Value:
        if node.op == "read" and node.variable in self._invariants.reads:
            return self._invariants.reads[node.variable]
        if node.op == "load" and node.buffer in self._invariants.read_only:
            return self.builder.load(self._invariants.read_only[node.buffer], *self.each(node.args))
        copy = super().value(node)
        if _is_remainder(copy):
            self._remainders.append(copy)
        return copy
