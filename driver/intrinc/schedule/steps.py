"""What `vectorise` does alike for parallel loops and reductions: choose the lanes, and open a step."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from intrinc.ir.builder import Builder
from intrinc.ir.nodes import CountedLoop, For, Kernel, Remark
from intrinc.ir.types import boolean, i32, i64
from intrinc.ir.value import Value, const
from intrinc.passes.manager import Context
from intrinc.schedule.loops import AccessPattern, has_atomics
from intrinc.schedule.reduction import Serialise
from intrinc.schedule.remarks import scatter_remarks
from intrinc.schedule.vector_length import VectorLength, vector_length


class Steps(Serialise):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self.loop_depth = 0

    @property
    def avoids_masks(self) -> bool:
        """Whether a loop here should end in a step that overlaps the one before. That takes another copy of its body.

        It pays where masked accesses are slow, and the loop is a row, whose end is met often.
        """
        return self.loop_depth > 0 and not self.context.has_mask_registers

    def plan(self, loop: CountedLoop, patterns: list[AccessPattern], most_registers: int | None = None) -> VectorLength:
        length = vector_length(loop, patterns, self.context.register_bits, is_row=self.loop_depth > 0)
        if most_registers:
            length = length._replace(step=min(length.step, most_registers * length.register))
        message = f"the loop over `{loop.index.name}` takes {length.step} lanes"
        self.remarks.append(Remark("lanes", loop.index.span, message, length.step))
        self.remarks += scatter_remarks(patterns, loop.index)
        return length

    def iteration(self, loop: For, index: Value) -> None:
        self.values[loop.index] = index
        self.inline(loop.body)

    def lane(self, lanes: int) -> Value:
        return self.builder.value("lane", i64, attr=lanes)

    @contextmanager
    def whole_step(self, loop: CountedLoop, first: Value, lanes: int) -> Iterator[Value]:
        """Around a copy of the body for the indices from `first` on. It gives the index."""
        lane = self.lane(lanes)
        # Under a mask each lane makes its own atomic addition, even where all have the same place and amount.
        with self.builder.when(lane >= 0 if has_atomics(loop) else const(True, boolean)):
            yield first + lane

    @contextmanager
    def masked_step(self, first: Value, stop: Value, lanes: int) -> Iterator[Value]:
        """As `whole_step`, for the indices that are below `stop`."""
        lane = self.lane(lanes)
        # In 32 bits, where the comparison takes half as many registers.
        with self.builder.when(lane.to(i32) < (stop - first).to(i32)):
            yield first + lane
