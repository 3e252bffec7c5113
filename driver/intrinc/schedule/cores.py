"""Lets several threads run one kernel on a CPU. Its stages are a GPU's, so no result depends on the number of threads.

After its sizes, the kernel takes `wanted`, `scratch`, `stage`, `part` and `parts`. With a stage of `WHOLE`, it works
out how many threads, up to `parts`, the job is worth, and leaves that in `wanted`; if that is 1, it runs every stage.
With any other, it runs that stage, or one of `parts` equal shares of it.

The stages make up legs. A leg is one stage, or those of a time step, which are repeated together. `WHOLE` also leaves
two words in scratch space for each leg: how often to run it, and on how many threads.

    with stage:                      if stage == 0 or (stage == WHOLE and wanted == 1):
        for i in parallel(n):            with stage:
            y[i] = 0                         for i in parallel(min(share, n - part*share)):
                                                 y[part*share + i] = 0
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from intrinc.ir.builder import Builder, make_range
from intrinc.ir.nodes import Block, Buffer, For, If, Kernel, Loop, Node, Reduce, Stage, Store
from intrinc.ir.ranges import round_up, trip_count
from intrinc.ir.structure import is_pure, writes_memory
from intrinc.ir.types import f32, i64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import memory_access, walk
from intrinc.lowering.formula import builder, op, select
from intrinc.passes.manager import Context
from intrinc.passes.transform import Transform
from intrinc.schedule.extents import is_formula, upper_bound
from intrinc.schedule.loops import body_of
from intrinc.schedule.scratch import SCRATCH, store_word

WHOLE = -1
WANTED = Buffer("wanted", i64, (), "runtime")

# About 100 microseconds, or twice what it takes to wake a thread.
_INSTRUCTIONS_FOR_A_THREAD = 1_000_000
_INSTRUCTIONS_FOR_AN_ACCESS = 8
_UNKNOWN_TRIP_COUNT = 32
_LONGEST_FORMULA = 200
_WORDS_FOR_A_LEG = 2
# Shares of this many iterations have whole vectors, and meet at the edge of a cache line.
_GRAIN = 64
_FEWEST_TO_ROUND = 1024


class Sharing(NamedTuple):
    legs: Sequence[Sequence[bool]]
    """For each stage of each leg, whether it can be run in parts."""
    scratch_bytes: int

    def first_word(self, leg: int) -> int:
        """Of the leg's two, which are the last in scratch space."""
        return self.scratch_bytes // SCRATCH.type.bytes - _WORDS_FOR_A_LEG * (len(self.legs) - leg)


def sharing_of(kernel: Kernel) -> Sharing:
    """For a kernel that has been through this pass. Its first stage, which plans the legs, is in none of them."""
    stages = [node for node in walk(kernel.body) if isinstance(node, Stage)]
    is_planned = any(stage.parallel for stage in stages)
    legs = _legs(stages[1:] if is_planned else stages)
    return Sharing([[stage.parallel for stage in leg] for leg in legs], kernel.scratch_words * SCRATCH.type.bytes)


def _legs(stages: list[Stage]) -> list[list[Stage]]:
    legs: list[list[Stage]] = []
    for stage in stages:
        if legs and stage.repeats is not None and stage.repeats is legs[-1][0].repeats:
            legs[-1].append(stage)
        else:
            legs.append([stage])
    return legs


class ShareAmongCores(Transform):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self._stage, self._part, self._parts = (Value("param", i64, name=name) for name in ("stage", "part", "parts"))
        self._legs = _legs([self._divisible_or_not(node) for node in source.body if isinstance(node, Stage)])
        self._is_planned = any(stage.parallel for leg in self._legs for stage in leg)

    def transformed(self) -> Kernel:
        kernel = super().transformed()
        params = (*kernel.params, *kernel.sizes, WANTED, SCRATCH)
        words = kernel.scratch_words + (_WORDS_FOR_A_LEG * len(self._legs) if self._is_planned else 0)
        return replace(kernel, params=params, sizes=(self._stage, self._part, self._parts), scratch_words=words)

    def body(self) -> None:
        builder, first, positions = self.builder, const(0, i64), count()
        is_whole = self._stage == WHOLE
        with builder.when(is_whole):
            builder.add(Store(WANTED, (first,), const(1, i64)))
            if self._is_planned:
                with builder.when(self._parts > 1):
                    self._plan()
        runs_all = is_whole & (builder.load(WANTED, first) == 1)
        for leg in self._legs:
            with self._repeating(leg, runs_all):
                for stage in leg:
                    with builder.when(runs_all | (self._stage == next(positions))):
                        self.stage(stage)

    def _repeating(self, leg: list[Stage], runs_all: Value) -> AbstractContextManager[object]:
        if leg[0].repeats is None:
            return nullcontext()
        return self.builder.count(0, select(runs_all, self._times(leg), 1), name="time")

    def _times(self, leg: list[Stage]) -> Value:
        return const(1, i64) if leg[0].repeats is None else self.builder.rebuild(leg[0].repeats)

    def _divisible_or_not(self, stage: Stage) -> Stage:
        reason = next(filter(None, map(_needs_one_thread, walk(stage.body))), None) if stage.parallel else None
        if reason is None:
            return stage
        loop = next(node for node in walk(stage.body) if isinstance(node, For))
        self.remark("serial", loop.index.span, f"the loop over `{loop.index.name}` runs on one thread: {reason}")
        return replace(stage, parallel=False)

    def _plan(self) -> None:
        with self.builder.closed_block() as nodes:
            wanted = const(1, i64)
            for position, leg in enumerate(self._legs):
                times, threads = self._times(leg), self._threads_for([stage for stage in leg if stage.parallel])
                word = self.source.scratch_words + _WORDS_FOR_A_LEG * position
                store_word(word, times)
                store_word(word + 1, threads)
                wanted = op.max(wanted, select(times > 0, threads, 1))
            self.builder.add(Store(WANTED, (const(0, i64),), wanted))
        self.builder.add(Stage(tuple(nodes), parallel=False))

    def _threads_for(self, stages: list[Stage]) -> Value:
        """Threads are woken for each stage, so it is the mean work of one that counts."""
        if not stages:
            return const(1, i64)
        bits_for_a_thread = self.context.register_bits * _INSTRUCTIONS_FOR_A_THREAD
        worth = _work(tuple(stages)) * (1 / (bits_for_a_thread * len(stages)))
        return op.max(op.min(worth.to(i64), self._parts), 1)

    def stage(self, node: Stage) -> None:
        if not node.parallel:
            return super().stage(node)
        with self.builder.closed_block() as nodes:
            self.inline(node.body[:-1])
            self._copy_share(node.body[-1])
        return self.builder.add(replace(node, body=tuple(nodes)))

    def _copy_share(self, node: Node) -> None:
        if isinstance(node, If):
            arms = []
            for (loop,) in node.blocks:
                with self.builder.block() as arm:
                    self._copy_share(loop)
                arms.append(tuple(arm))
            return self.builder.add(If(self[node.condition], *arms))
        assert isinstance(node, For)
        extent = trip_count(self.range_of(node))
        parts = select(self._stage == WHOLE, 1, op.max(self._parts, 1))
        # At least the ceiling of the quotient, with no sum that could overflow.
        share = extent // parts + 1
        # With few iterations, rounding would leave threads idle, unless lanes take the iterations anyway.
        rounded = round_up(share, _GRAIN)
        share = rounded if node.spread else select(share > _FEWEST_TO_ROUND, rounded, share)
        first = self._part * share
        own = op.min(share, extent - first)
        if extent.constant is not None:
            # It changes nothing, but the vectoriser can still see that the loop is short.
            own = op.min(own, extent)
        return self.copy_loop(node, make_range(0, own), lambda offset: first + offset)


def _needs_one_thread(node: Node) -> str | None:
    if isinstance(node, Store) and node.adds:
        return "its atomic additions keep their order"
    if writes_memory(node):
        return "its atomics keep their order"
    if isinstance(node, Value) and node.op == "call" and node.function.result is None:
        return f"`{node.function.name}` may not be reentrant"
    return None


def _work(block: Block) -> Value:
    """Roughly how many bits pass through the machine's registers."""
    bits, nested = 0, const(0.0, f32)
    for node in block:
        access = memory_access(node)
        if isinstance(node, For | Reduce | Loop):
            nested += _estimated_trip_count(node) * _work(body_of(node))
        elif isinstance(node, If):
            nested += _work_of_branch(node)
        elif isinstance(node, Stage):
            nested += _work(node.body)
        elif access and access.buffer.access != "table":
            bits += access.buffer.type.bits * _INSTRUCTIONS_FOR_AN_ACCESS
        elif isinstance(node, Value):
            bits += max(node.type.bits, 32)
    return nested + bits


def _work_of_branch(node: If) -> Value:
    if node.condition.op == "unlikely":
        return _work(node.otherwise)
    if _is_known_on_entry(node.condition):
        return select(builder().rebuild(node.condition), _work(node.then), _work(node.otherwise))
    # Some lane is likely to take each arm.
    return _work(body_of(node))


def _estimated_trip_count(loop: For | Reduce | Loop) -> Value:
    if not isinstance(loop, Loop) and _is_known_on_entry(loop.range.start):
        stop = upper_bound(loop.range.stop, _is_known_on_entry)
        if stop is not None:
            return op.max(stop - builder().rebuild(loop.range.start), 0).to(f32)
    return const(_UNKNOWN_TRIP_COUNT, f32)


def _is_known_on_entry(value: Value) -> bool:
    def is_integer_arithmetic(part: Value) -> bool:
        return part.op == "param" or (part.op in builder().ops and is_pure(part) and not part.type.is_float)

    return is_formula(value, is_integer_arithmetic, _LONGEST_FORMULA)
