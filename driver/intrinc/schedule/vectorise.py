"""Steps each spread loop by a vector of lanes: whole steps of several registers, and masked ones for what is left.

    for i in spread(n):        for first in range(0, whole, 32):
        y[i] = x[i]                y[first + lane(32)] = x[first + lane(32)]
                               for first in range(whole, n, 8):
                                   if lane(8) < n - first:
                                       y[first + lane(8)] = x[first + lane(8)]

The body is still written for one lane; the pass `widen` makes vectors of it. `fission.py` cuts a long one into
phases, `ends.py` has what is left at each end of the loop, and `vector_reductions.py` has the same for reductions,
which `jamming.py` may take four rows at a time.
"""

from __future__ import annotations

import math
from dataclasses import replace

from intrinc.analysis.forms import Forms
from intrinc.ir.builder import Builder
from intrinc.ir.nodes import Barrier, Buffer, Check, For, Kernel, Loop, Reduce, Stage, Store
from intrinc.ir.ranges import round_down, trip_count
from intrinc.ir.types import boolean, i64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import accesses, inside, walk
from intrinc.lowering.formula import op, select
from intrinc.passes.manager import Context
from intrinc.schedule.ends import Ends, can_overlap, masked_ends, overlapping_ends
from intrinc.schedule.fission import arrays_between, phases_of
from intrinc.schedule.jamming import dot_product_of, jam
from intrinc.schedule.loops import AccessPattern, Pattern, access_patterns, has_atomics, has_known_place
from intrinc.schedule.scratch import leave_faulty_index
from intrinc.schedule.vector_length import VectorLength
from intrinc.schedule.vector_reductions import ReduceInLanes

_CACHE_LINE_BYTES = 64
_FEWEST_STEPS_TO_ALIGN = 32
_STEPS_IN_A_TILE = 6
# An output this large would push itself out of the caches before anyone read it.
_FEWEST_BYTES_TO_STREAM = 16 << 20
# A masked step that gathers and scatters costs about as much as this many scalar iterations.
_MOST_SCALAR_ITERATIONS = 3


class Vectorise(ReduceInLanes):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self._read_buffers = {access.buffer for access in accesses(walk(source.body)) if not access.writes}
        self._aligned_store: Store | None = None
        """The store that is being copied into whole steps, which start on a cache line of its buffer."""
        self._streamed: dict[Buffer, None] = {}

    def stage(self, node: Stage) -> None:
        self._streamed = {}
        with self.builder.closed_block() as nodes:
            self.inline(node.body)
            # Streaming stores are not ordered with others, so the stage waits for them.
            any_streams = const(False, boolean)
            for buffer in self._streamed:
                any_streams |= self._is_huge(buffer)
            with self.builder.when(any_streams):
                self.builder.add(Barrier(whole_group=False))
        self.builder.add(replace(node, body=tuple(nodes)))

    def _is_huge(self, buffer: Buffer) -> Value:
        elements = math.prod(map(self.builder.rebuild, buffer.shape), start=const(1, i64))
        return elements >= _FEWEST_BYTES_TO_STREAM // buffer.type.bytes

    def store(self, node: Store) -> None:
        if node is not self._aligned_store or node.buffer in self._read_buffers:
            return super().store(node)
        self._streamed[node.buffer] = None
        value = self.builder.value("streamed", node.value.type, (self[node.value], self._is_huge(node.buffer)))
        return self.builder.add(replace(node, indices=self.each(node.indices), value=value))

    def atomic(self, node: Value) -> Value:
        """It stays for `widen`, which takes the lanes one by one."""
        return self.builder.value(node.op, node.type, self.each(node.args), node.buffer)

    def check(self, node: Check) -> None:
        if node.index is None:
            return super().check(node)
        with self.builder.when(op.unlikely(~self[node.condition])):
            leave_faulty_index(self.source, node, self[node.index])
            return self.builder.add(Check(const(False, boolean), node.fault))

    def counted(self, node: For) -> None:
        if not node.spread:
            self.loop_depth += 1
            if dot := dot_product_of(node):
                jam(self, node, dot)
            else:
                super().counted(node)
            self.loop_depth -= 1
            return
        patterns = access_patterns(node)
        length = self.plan(node, patterns)
        extent = trip_count(self.range_of(node))
        if _gathers_in_inner_loop(node, patterns):
            extent = self._peel_scalar_remainder(node, extent, length)
        if length.is_always_masked:
            self._only_masked_steps(node, extent, length.register)
        else:
            self._whole_steps_and_ends(node, extent, length, patterns)

    def _peel_scalar_remainder(self, loop: For, extent: Value, length: VectorLength) -> Value:
        """Run the last iterations in scalars, if they would leave a vector almost empty. Gives how many are left."""
        remainder = extent % length.register
        in_lanes = select(remainder <= _MOST_SCALAR_ITERATIONS, extent - remainder, extent)
        with self.builder.count(in_lanes, extent, name=loop.index.name) as index:
            self.iteration(loop, index)
        return in_lanes

    def _only_masked_steps(self, loop: For, extent: Value, lanes: int) -> None:
        with (
            self.builder.count(0, extent, lanes, name="first") as first,
            self.masked_step(first, op.min(first + lanes, extent), lanes) as index,
        ):
            self.iteration(loop, index)

    def _whole_steps_and_ends(
        self, loop: For, extent: Value, length: VectorLength, patterns: list[AccessPattern]
    ) -> None:
        store = _store_to_align(loop, patterns)
        head, is_short = const(0, i64), extent < _FEWEST_STEPS_TO_ALIGN * length.step
        if store is not None:
            head = select(is_short, 0, self._iterations_until_aligned(loop, store, length.step))
        ends = Ends(head, head + round_down(extent - head, length.step), extent, length, is_short)

        def whole_steps() -> None:
            self._aligned_store = store
            self._whole_steps(loop, ends.head, ends.tail_start, length.step)
            self._aligned_store = None

        if self.avoids_masks and can_overlap(loop):
            overlapping_ends(self, loop, ends, whole_steps)
        else:
            whole_steps()
            masked_ends(self, loop, ends)

    def _whole_steps(self, loop: For, start: Value, stop: Value, lanes: int) -> None:
        builder, phases = self.builder, phases_of(loop)
        if len(phases) == 1:
            with builder.count(start, stop, lanes, name="first") as first, self.whole_step(loop, first, lanes) as index:
                self.iteration(loop, index)
            return
        length = _STEPS_IN_A_TILE * lanes
        kept = arrays_between(phases, length)
        with builder.count(start, stop, length, name="tile") as tile:
            for phase in phases:
                with (
                    builder.count(0, op.min(length, stop - tile), lanes, name="offset") as offset,
                    self.whole_step(loop, offset, lanes) as place,
                ):
                    self.values[loop.index] = tile + place
                    for value in phase.inputs:
                        self.values[value] = builder.load(kept[value], place)
                    self.inline(phase.nodes)
                    for value in phase.outputs:
                        builder.add(Store(kept[value], (place,), self[value]))

    def _iterations_until_aligned(self, loop: For, store: Store, lanes: int) -> Value:
        forms, size = Forms(), store.buffer.type.bytes
        first_index = forms.build(forms[store.indices[0]] - forms[loop.index], self.values)
        address = self.builder.value("address", i64, (first_index,), store.buffer)
        alignment = min(_CACHE_LINE_BYTES, lanes * size)
        return (-address % alignment) // size


def _gathers_in_inner_loop(loop: For, patterns: list[AccessPattern]) -> bool:
    has_inner_loop = any(isinstance(node, For | Reduce | Loop) for node in inside(loop))
    return has_inner_loop and any(each.pattern is Pattern.SCATTERED and each.frequency > 1 for each in patterns)


def _store_to_align(loop: For, patterns: list[AccessPattern]) -> Store | None:
    """The first contiguous store that every iteration makes, at a place that can be worked out before the loop."""
    # The order of atomic additions must not depend on addresses.
    if has_atomics(loop):
        return None
    stores = (each.access.node for each in patterns if each.stride == 1)
    return next((store for store in stores if isinstance(store, Store) and has_known_place(store, loop)), None)
