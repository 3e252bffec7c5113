"""The iterations of a spread loop that its whole steps leave: a head, until its stores are aligned, and a tail.

They go a register at a time. Either each step is masked, or in a short row, the last moves back until it is whole. That
repeats some iterations, so for a loop that works in place, it must read before anything is written:

    for first in range(whole, n, 8):            for first in range(whole, n, 8):
        if lane(8) < n - first:                     held[first - whole] = 2 * y[min(first, n - 8)]
            y[first] *= 2                       (the whole steps)
                                                for first in range(whole, n, 8):
                                                    y[min(first, n - 8)] = held[first - whole]
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from intrinc.analysis.forms import Forms
from intrinc.ir.nodes import Buffer, For, Store
from intrinc.ir.ranges import round_down
from intrinc.ir.types import i64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import accesses, inside
from intrinc.lowering.formula import op, select
from intrinc.schedule.loops import has_known_place
from intrinc.schedule.steps import Steps
from intrinc.schedule.vector_length import VectorLength


class Ends(NamedTuple):
    """Each is shorter than a whole step."""

    head: Value
    tail_start: Value
    extent: Value
    length: VectorLength
    is_short: Value
    """Then the loop is not worth aligning, and has no head."""


def masked_ends(steps: Steps, loop: For, ends: Ends) -> None:
    """The head and the tail share one copy of the body. The offsets below 0 are the head's."""
    lanes = ends.length.register
    with steps.builder.count(round_down(-ends.head, lanes), ends.extent - ends.tail_start, lanes, "offset") as offset:
        is_head = offset < 0
        first = select(is_head, op.max(ends.head + offset, 0), ends.tail_start + offset)
        stop = select(is_head, ends.head + offset + lanes, ends.extent)
        with steps.masked_step(first, stop, lanes) as index:
            steps.iteration(loop, index)


def can_overlap(loop: For) -> bool:
    """Whether every store can wait until the other iterations have run."""
    written: set[Buffer] = set()
    for access in accesses(inside(loop)):
        if not access.writes:
            if access.buffer in written:
                return False
        elif access.is_atomic or not has_known_place(access.node, loop):
            return False
        else:
            written.add(access.buffer)
    return True


def overlapping_ends(steps: Steps, loop: For, ends: Ends, whole_steps: Callable[[], None]) -> None:
    """A long row keeps its masks. They cost it little, and a store that overlapped a streamed one would be slow."""
    builder, forms, lanes = steps.builder, Forms(), ends.length.register
    stores = [node for node in loop.body if isinstance(node, Store)]
    held = {store: Buffer("held", store.buffer.type, (const(ends.length.step, i64),), "local") for store in stores}
    overlaps = ends.is_short & (ends.extent >= lanes)

    @contextmanager
    def each_register() -> Iterator[Value]:
        """It sets the loop's index, and gives the place in `held`."""
        with builder.when(overlaps), builder.count(0, ends.extent - ends.tail_start, lanes, "offset") as offset:
            steps.values[loop.index] = op.min(ends.tail_start + offset, ends.extent - lanes) + steps.lane(lanes)
            yield offset + steps.lane(lanes)

    with each_register() as place:
        steps.inline(tuple(node for node in loop.body if node not in held))
        for store, array in held.items():
            builder.add(Store(array, (place,), steps[store.value]))
    whole_steps()
    with each_register() as place:
        for store, array in held.items():
            index = forms.build(forms[store.indices[0]], steps.values)
            builder.add(replace(store, indices=(index,), value=builder.load(array, place)))
    with builder.when(~overlaps):
        masked_ends(steps, loop, ends)
