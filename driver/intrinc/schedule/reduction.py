"""Turns a reduction into loops and accumulators, for one lane or thread; and combines what several have found."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from intrinc.ir.nodes import ATOMIC_UPDATES, Check, Declare, ExitIf, For, Reduce, Reduction
from intrinc.ir.rewrite import Rewriter
from intrinc.ir.types import Type, boolean, i64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import inside
from intrinc.lowering.formula import builder, op, select
from intrinc.passes.transform import Transform
from intrinc.schedule.arrays import filling_loop
from intrinc.schedule.atomics import plain_update

_STEPS_IN_A_RUN = 16
ALWAYS = const(True, boolean)
_IDENTITIES: dict[Reduction, float] = {Reduction.SUM: 0, Reduction.PROD: 1, Reduction.ANY: False, Reduction.ALL: True}
_OPERATIONS = {
    Reduction.SUM: "add",
    Reduction.PROD: "mul",
    Reduction.ANY: "bitwise_or",
    Reduction.ALL: "bitwise_and",
    Reduction.MIN: "min",
    Reduction.MAX: "max",
}


class Partial(NamedTuple):
    """What some of the terms come to."""

    value: Value
    position: Value | None = None
    """For `argmin` and `argmax`, the index of the term that gave the value, or -1."""

    @property
    def result(self) -> Value:
        return self.value if self.position is None else self.position

    def map(self, function: Callable[[Value], Value]) -> Partial:
        return Partial(function(self.value), None if self.position is None else function(self.position))


def identity_of(node: Reduce, position_type: Type = i64) -> Partial:
    """What no terms come to."""
    type = node.element.type
    least, greatest = (-math.inf, math.inf) if type.is_float else (type.min, type.max)
    number = (_IDENTITIES | {Reduction.MIN: greatest, Reduction.MAX: least})[node.kind.of_values]
    return Partial(const(number, type), const(-1, position_type) if node.kind.gives_index else None)


def term_of(node: Reduce, element: Value, index: Value) -> Partial:
    return Partial(element, index if node.kind.gives_index else None)


def combine(kind: Reduction, a: Partial, b: Partial) -> Partial:
    """Gives the same whichever way round `a` and `b` are, so every lane of a butterfly ends with the same result."""
    if a.position is None or b.position is None:
        return Partial(builder().apply(_OPERATIONS[kind], a.value, b.value))
    # As unsigned, the -1 of an empty part is the latest of all.
    unsigned = a.position.type.unsigned
    b_is_earlier = b.position.view(unsigned) < a.position.view(unsigned)
    return choose(beats(kind, b.value, a.value) | (b_is_earlier & ~beats(kind, a.value, b.value)), b, a)


def choose(condition: Value, then: Partial, otherwise: Partial) -> Partial:
    value = select(condition, then.value, otherwise.value)
    if then.position is None or otherwise.position is None:
        return Partial(value)
    return Partial(value, select(condition, then.position, otherwise.position))


def beats(kind: Reduction, x: Value, y: Value) -> Value:
    """Whether x is strictly better than y, where NaN is best."""
    loses = x >= y if kind is Reduction.ARGMIN else x <= y
    return ~loses & (y == y) if x.type.is_float else ~loses


def butterfly(kind: Reduction, own: Partial, lanes: int, exchange: Callable[[Value, int], Value]) -> Partial:
    """Combine across `lanes` lanes. `exchange(value, k)` gives the value of the lane whose number differs by xor k."""
    distance = lanes // 2
    while distance:
        own = combine(kind, own, own.map(lambda value: exchange(value, distance)))  # noqa: B023
        distance //= 2
    return own


class Accumulator:
    """The variables that hold a reduction's partial result."""

    def __init__(self, copier: Rewriter, node: Reduce, position_type: Type = i64) -> None:
        self.copier, self.node, self._position_type = copier, node, position_type
        start, name = identity_of(node, position_type), f"{node.kind.value}_so_far"
        self._value = builder().declare(name, start.value)
        self._position = None if start.position is None else builder().declare(name, start.position)

    def read(self) -> Partial:
        return Partial(builder().read(self._value), builder().read(self._position) if self._position else None)

    def write(self, partial: Partial) -> None:
        builder().assign(self._value, partial.value)
        if self._position and partial.position is not None:
            builder().assign(self._position, partial.position)

    def include(self, term: Partial) -> None:
        self.write(combine(self.node.kind, self.read(), term))

    def include_term_at(self, index: Value, is_new: Value = ALWAYS) -> None:
        """Work out the term at `index` and include it, if it is new and the filter keeps it."""
        copier, node = self.copier, self.node
        copier.values[node.index] = index
        copier.inline(node.test)
        with builder().when(copier[node.keep]):
            copier.inline(node.body)
            with builder().when(is_new):
                self.include(term_of(node, copier[node.element], index.to(self._position_type)))


class CompensatedSum:
    """The variables of a sum by Kahan's method. Integers need no compensation."""

    def __init__(self, start: Value) -> None:
        self._zero = const(0, start.type)
        self._total = builder().declare("total", start)
        self._compensation = builder().declare("compensation", self._zero)

    def read(self) -> Value:
        return builder().read(self._total)

    def add(self, term: Value, has_more: Callable[[], Value] = lambda: const(True, boolean)) -> Value:
        """Gives the new total."""
        before, is_float = self.read(), term.type.is_float
        addend = term - builder().read(self._compensation) if is_float else term
        after = before + addend
        builder().assign(self._total, after)
        if is_float:
            with builder().when(has_more()):
                error = (after - before) - addend
                # After an overflow the error is NaN, which must not reach a sum that is just infinite.
                builder().assign(self._compensation, select(abs(error) < math.inf, error, self._zero))
        return after


def accumulate(
    new_accumulator: Callable[[], Accumulator],
    node: Reduce,
    steps: Value,
    take_step: Callable[[Accumulator, Value], None],
) -> Partial:
    """What the terms of steps 0 to `steps - 1` come to."""
    (found,) = accumulate_together([new_accumulator], node, steps, take_step)
    return found


def accumulate_together(
    new_accumulators: Sequence[Callable[[], Accumulator]],
    node: Reduce,
    steps: Value,
    take_step: Callable[[Accumulator, Value], None],
    narrow: Callable[[Partial], Partial] = lambda partial: partial,
    in_any_lane: Callable[[Value], Value] = lambda condition: condition,
) -> list[Partial]:
    """As `accumulate`, for several copies of a reduction in one loop. `narrow` may combine a partial result's lanes."""

    def plainly(first: Value, stop: Value) -> list[Partial]:
        accumulators = [new() for new in new_accumulators]
        with builder().count(first, stop, name="step") as step:
            for accumulator in accumulators:
                take_step(accumulator, step)
            if _stops_early(node):
                (only,) = accumulators
                so_far = only.read().value
                builder().add(ExitIf(in_any_lane(so_far if node.kind is Reduction.ANY else ~so_far)))
        return [narrow(accumulator.read()) for accumulator in accumulators]

    is_short = steps.constant is not None and steps.constant <= _STEPS_IN_A_RUN
    if node.kind is not Reduction.SUM or not node.element.type.is_float or is_short:
        return plainly(const(0, i64), steps)
    # Short runs are added plainly, and their sums by Kahan's method, so the error does not grow with the count.
    totals = [CompensatedSum(const(0, node.element.type)) for _ in new_accumulators]
    with builder().count(0, steps, _STEPS_IN_A_RUN, name="run") as run:
        for total, run_sum in zip(totals, plainly(run, op.min(run + _STEPS_IN_A_RUN, steps)), strict=True):
            total.add(run_sum.value, has_more=lambda: run + _STEPS_IN_A_RUN < steps)
    return [Partial(total.read()) for total in totals]


def _stops_early(node: Reduce) -> bool:
    """A term that may stop the kernel is never skipped, so that the outcome does not depend on the order."""
    return node.kind.is_logical and not any(isinstance(each, Check) for each in inside(node))


def depends_on_order(node: object) -> bool:
    """Whether this is a sum or a product of floats."""
    return isinstance(node, Reduce) and node.kind.is_arithmetic and node.element.type.is_float


class Serialise(Transform):
    """Runs every loop and reduction in order. Subclasses spread some of them out."""

    def counted(self, node: For) -> None:
        with self.builder.count(*self.range_of(node), name=node.index.name) as index:
            self.values[node.index] = index
            self.inline(node.body)

    def value(self, node: Value) -> Value:
        return self.atomic(node) if node.op in ATOMIC_UPDATES else super().value(node)

    def atomic(self, node: Value) -> Value:
        return plain_update(node.op, node.buffer, *self.each(node.args))

    def declare(self, node: Declare) -> None:
        self.counted(filling_loop(node))

    def reduce(self, node: Reduce) -> None:
        found = accumulate(lambda: Accumulator(self, node), node, self[node.range.stop], Accumulator.include_term_at)
        self.values[node.result] = found.result
