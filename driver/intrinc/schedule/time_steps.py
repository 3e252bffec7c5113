"""Lets the host make the steps of a serial loop around parallel loops, so that each step has the whole machine.

    for t in range(steps):             done = 0
        for i in spread(n):            repeat(steps, if n is large)
            ...                        if done < steps:
                                           for i in spread(n): ...
                                           done += 1
                                       end_repeat()
                                       for t in range(done, steps):
                                           for i in spread(n): ...

One block or core makes whatever steps are left, so any number of repeats is right. For a short step, that is faster
than a launch, or than waking threads.
"""

from __future__ import annotations

from functools import reduce
from typing import TypeGuard

from intrinc.ir.builder import make_range
from intrinc.ir.nodes import Block, For, Node, Range, Reduce, Repeat, Statement
from intrinc.ir.ranges import ceil_divide, trip_count
from intrinc.ir.types import i64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import has_exit
from intrinc.lowering.formula import op, select
from intrinc.passes.transform import Transform
from intrinc.schedule.grid import host_bound
from intrinc.schedule.loops import body_of, can_spread
from intrinc.schedule.stages import fills_machine

# An estimate of where one block takes as long over a step as the step's launches would.
FEWEST_ITERATIONS = 1 << 14
# From here on, a step's stages may be worth a CPU's threads, and calling each costs next to nothing.
FEWEST_ITERATIONS_ON_A_CPU = 1 << 15


class RepeatSteps(Transform):
    def applies(self) -> bool:
        return any(map(self._is_serial_around_parallel, self.source.body))

    def _is_serial_around_parallel(self, node: Node) -> TypeGuard[For]:
        if not isinstance(node, For) or node.parallel:
            return False
        return any(fills_machine(each, self.context) for each in node.body)

    def body(self) -> None:
        for node in self.source.body:
            if not self._is_serial_around_parallel(node):
                self.node(node)
                continue
            times = None if has_exit(node) else self._repeats(node)
            loop, unit = f"the loop over `{node.index.name}`", "block" if self.context.is_gpu else "core"
            if times is None:
                self.remark("serial", node.index.span, f"the loops inside {loop} share one {unit}")
                self.node(node)
            else:
                self.remark("version", node.index.span, f"a long step of {loop} can have every {unit}")
                self._split(node, times)

    def _repeats(self, loop: For) -> Value | None:
        """A formula for the host, unless there is none or it is always 0."""
        with self.builder.closed_block():
            steps = _most_steps(loop.range)
            if steps is None:
                return None
            # A host's formula has no comparisons, so this is 1 if a step is long, and else 0.
            fewest = FEWEST_ITERATIONS if self.context.is_gpu else FEWEST_ITERATIONS_ON_A_CPU
            is_long = op.min(_most_iterations(loop.body) // fewest, 1)
            return None if is_long.constant == 0 else op.max(steps, 0) * is_long

    def _split(self, loop: For, times: Value) -> None:
        builder, steps = self.builder, trip_count(self.range_of(loop))
        start, _, stride = self.range_of(loop)
        done = builder.declare("done", const(0, i64))
        builder.add(Repeat(times))
        step = builder.read(done)
        self.values[loop.index] = start + step * stride
        builder.assign(done, select(step < steps, step + 1, step))
        with builder.when(step < steps):
            self.inline(loop.body)
        builder.add(Repeat(None))
        first = builder.read(done)
        self.copy_loop(loop, make_range(0, steps - first), lambda offset: start + (first + offset) * stride)


def _most_steps(range: Range) -> Value | None:
    near, far = (range.stop, range.start) if range.descends else (range.start, range.stop)
    bound = host_bound(far)
    if bound is None or near.integer is None or range.step.integer is None:
        return None
    return ceil_divide(bound - near, abs(range.step.integer))


def _most_iterations(block: Block) -> Value:
    """Of the largest nest of loops that can run side by side. A loop with no bound that a host knows counts once."""
    counts = [const(1, i64)]
    for node in block:
        if isinstance(node, Statement) and node.blocks:
            inner = _most_iterations(body_of(node))
            bound = host_bound(node.range.stop) if isinstance(node, For | Reduce) and can_spread(node) else None
            counts.append(inner if bound is None else inner * op.max(bound, 0))
    return reduce(op.max, counts)
