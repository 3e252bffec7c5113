"""Maps each stage onto a GPU's threads, with grid-stride loops.

    for i in spread(n):        for i in range(group*threads + thread, n, groups*threads):
        y[i] = 0                   y[i] = 0

Code runs either *alone*, each thread on its own iteration, or *together*, where a team of threads runs the same
statements on the same values, and shares out the loops that it meets.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial, reduce
from typing import NamedTuple

from intrinc.ir.builder import Builder, identity
from intrinc.ir.nodes import (
    Block,
    Buffer,
    Check,
    CountedLoop,
    Declare,
    ExitIf,
    For,
    InPlace,
    Kernel,
    Loop,
    Node,
    Reduce,
    Reduction,
    Return,
    Stage,
    Store,
    Variable,
)
from intrinc.ir.ranges import ceil_divide, trip_count
from intrinc.ir.rewrite import Rewriter
from intrinc.ir.types import boolean, i32, i64, u64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import accesses, inside, local_arrays, walk
from intrinc.lowering.formula import op, select
from intrinc.passes.manager import Context
from intrinc.schedule.atomics import atomic_update, plain_update
from intrinc.schedule.grid import Layout, shared_nest
from intrinc.schedule.loops import access_patterns, can_spread
from intrinc.schedule.packs import Packing
from intrinc.schedule.reduction import Accumulator, Partial, Serialise, accumulate, combine, term_of
from intrinc.schedule.remarks import scatter_remarks
from intrinc.schedule.scratch import leave_faulty_index
from intrinc.schedule.stages import repeated_with
from intrinc.schedule.teams import Team

STATUS = Buffer("status", i32, (), "runtime")
WRONG_LAUNCH = -1


class _TeamArray(NamedTuple):
    """Where a team keeps a local array."""

    shared: Buffer
    offset: Value


class MapToThreads(Serialise):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        machine = context.chooser.settings.machine.threads
        assert machine, "a target that uses the GPU schedule gives its machine `threads`"
        self._machine = machine
        self._team = Team(builder, machine, 1)
        """The threads that run the present code together."""
        self._needs_fences = True
        self._may_have_failed = False
        """Whether an earlier stage can have stopped the kernel."""
        self._team_arrays: dict[Buffer, _TeamArray] = {}
        self._shared_memory: dict[tuple[Buffer, int], Buffer] = {}
        """For each local array and number of teams in a group."""

    def _register(self, name: str) -> Value:
        return self.builder.value(name, i64)

    @contextmanager
    def _in_teams_of(self, size: int) -> Iterator[None]:
        outer, self._team = self._team, Team(self.builder, self._machine, size)
        yield
        self._team = outer

    # Stages

    def stage(self, node: Stage) -> None:
        layout = Layout(node, self._machine)
        # The stages that are repeated with it come before it too.
        if any(map(_can_fail, repeated_with(node, self.source))):
            self._may_have_failed = True
        self._needs_fences = _threads_may_share_memory(layout.body, self.source.in_place)
        with self.builder.closed_block() as nodes:
            self._check_launch(layout)
            if layout.nest:
                self.inline(node.body[:-1])
                self._share_among_groups(layout)
            else:
                self._in_first_group(layout)
        with self.builder.closed_block():
            grid = layout.grid()
        self.builder.add(replace(node, body=tuple(nodes), grid=grid))
        if _can_fail(node):
            self._may_have_failed = True

    def _check_launch(self, layout: Layout) -> None:
        machine = self._machine
        if layout.in_teams:
            is_as_planned = self._register("threads") == machine.group_size
            if machine.subgroup_size:
                is_as_planned &= self._register("warp_size") == machine.subgroup_size
            with self._on_failure_of(is_as_planned):
                self._stop(WRONG_LAUNCH)
        if self._may_have_failed:
            with self._in_teams_of(machine.group_size if layout.in_teams else 1):
                self._return_if_any(self.builder.load(STATUS, const(0, i64)) != 0)

    def _in_first_group(self, layout: Layout) -> None:
        is_first = self._register("group") == 0
        if not layout.in_teams:
            is_first &= self._register("thread") == 0
        with self._in_teams_of(self._machine.group_size if layout.in_teams else 1), self.builder.when(is_first):
            self.inline(layout.body)

    def _share_among_groups(self, layout: Layout) -> None:
        thread, threads, group, groups = map(self._register, ("thread", "threads", "group", "groups"))
        if not layout.in_teams:
            self._share_out(layout.nest, group * threads + thread, groups * threads)
            return
        suits_subgroups = layout.suits_subgroups()
        for size, applies in (
            (self._machine.subgroup_size, suits_subgroups),
            (self._machine.group_size, ~suits_subgroups),
        ):
            if size is not None and applies.constant is not False:
                teams = self._machine.group_size // size
                with self.builder.when(applies), self._in_teams_of(size):
                    # Without `thread`, the next compiler can see that a whole group takes each branch together.
                    team = group if teams == 1 else group * teams + thread // size
                    self._share_out(layout.nest, team, groups * teams)

    # Loops

    def _remark_on(self, loop: CountedLoop) -> None:
        self.remark("threads", loop.index.span, f"the loop over `{loop.index.name}` takes the threads")
        self.remarks += scatter_remarks(access_patterns(loop), loop.index)

    def _share_out(self, nest: Sequence[For], first: Value, stride: Value) -> None:
        """Take iterations `first`, `first + stride`, ... of the nest: of whole packs, and then of those left over."""
        *outer_extents, extent = (self[loop.range.stop] for loop in nest)
        inner, done = nest[-1], const(0, i64)
        if self._team.size == 1:
            self._remark_on(inner)
            packing = Packing(inner, self._machine)
            if packing.width > 1:
                packs = op.max(extent, 0) // packing.width
                with self._strided_loop(nest, [*outer_extents, packs], first, stride) as pack:
                    packing.copy(self, pack * packing.width)
                done = packs * packing.width
        with self._strided_loop(nest, [*outer_extents, extent - done], first, stride) as offset:
            self.values[inner.index] = done + offset
            self.inline(inner.body)

    @contextmanager
    def _strided_loop(self, nest: Sequence[For], extents: list[Value], first: Value, stride: Value) -> Iterator[Value]:
        """A loop over the extents in row-major order. It binds the outer indices, and gives the innermost."""
        builder, names = self.builder, [str(loop.index.name) for loop in nest]
        if len(nest) == 1:
            with builder.count(first, extents[0], stride, names[0]) as index:
                yield index
            return
        with builder.when(reduce(op.bitwise_and, [extent > 0 for extent in extents[1:]])):
            counters = [builder.declare(*pair) for pair in zip(names, _delinearise(first, extents), strict=True)]
            steps = _delinearise(stride, extents)
            with builder.loop():
                indices = [builder.read(counter) for counter in counters]
                builder.add(ExitIf(indices[0] >= extents[0]))
                self.values.update(zip((loop.index for loop in nest), indices, strict=True))
                yield indices[-1]
                # Adding with carries spares a division for each element.
                carry = const(0, i64)
                for axis in reversed(range(1, len(nest))):
                    ahead = indices[axis] + steps[axis] + carry
                    wraps = ahead >= extents[axis]
                    builder.assign(counters[axis], select(wraps, ahead - extents[axis], ahead))
                    carry = wraps.to(i64)
                builder.assign(counters[0], indices[0] + steps[0] + carry)

    def counted(self, node: For) -> None:
        if self._team.size == 1 or not can_spread(node):
            return super().counted(node)
        member, size = self._team.member(), const(self._team.size, i64)
        with self._fenced(), self._alone():
            return self._share_out(shared_nest(node), member, size)

    # Memory

    def declare(self, node: Declare) -> None:
        array = node.buffer
        self._team_arrays.pop(array, None)
        if self._team.size > 1:
            teams = self._machine.group_size // self._team.size
            for_all_teams = replace(array, shape=(const(teams * array.length, i64),), access="shared")
            shared = self._shared_memory.setdefault((array, teams), for_all_teams)
            team = self._register("thread") // self._team.size if teams > 1 else const(0, i64)
            self._team_arrays[array] = _TeamArray(shared, team * array.length)
        super().declare(node)

    def value(self, node: Value) -> Value:
        if node.op == "load" and node.buffer in self._team_arrays:
            shared, offset = self._team_arrays[node.buffer]
            return self.builder.load(shared, offset + self[node.args[0]].to(i64))
        return super().value(node)

    def atomic(self, node: Value) -> Value:
        """One that is too wide for the machine is in no parallel loop by now."""
        update = atomic_update if node.type.bits <= self._machine.atomic_bits else plain_update
        if self._team.size == 1:
            return update(node.op, node.buffer, *self.each(node.args))
        bits = self.builder.declare("old", const(0, node.type.unsigned))
        with self._fenced(), self.builder.when(self._team.member() == 0):
            self.builder.assign(bits, update(node.op, node.buffer, *self.each(node.args)).view(bits.type))
        # The other members have 0, so the sum is a broadcast.
        return self._team.all_reduce(Reduction.SUM, Partial(self.builder.read(bits))).value.view(node.type)

    def store(self, node: Store) -> None:
        if self._team.size == 1:
            return self._store_alone(node)
        with self._fenced(), self.builder.when(self._team.member() == 0):
            return self._store_alone(node)

    def _store_alone(self, node: Store) -> None:
        if node.buffer not in self._team_arrays:
            return super().store(node)
        shared, offset = self._team_arrays[node.buffer]
        return self.builder.add(Store(shared, (offset + self[node.indices[0]].to(i64),), self[node.value]))

    @contextmanager
    def _fenced(self) -> Iterator[None]:
        if self._needs_fences:
            self._team.barrier()
        yield
        if self._needs_fences:
            self._team.barrier()

    # Reductions

    def reduce(self, node: Reduce) -> None:
        if self._team.size == 1 or not node.spread:
            return super().reduce(node)
        self._remark_on(node)
        member, size, extent = self._team.member(), self._team.size, trip_count(self.range_of(node))
        packing = Packing(node, self._machine)
        packs = extent // packing.width

        def take_pack(accumulator: Accumulator, step: Value) -> None:
            first = (step * size + member) * packing.width
            if packing.width == 1:
                return accumulator.include_term_at(first)
            elements = [values.get(node.element, node.element) for values in packing.copy(self, first)]
            terms = [term_of(node, element, first + offset) for offset, element in enumerate(elements)]
            return accumulator.include(_pairwise(node.kind, terms))

        own = Accumulator(self, node)
        with self._alone():
            own.write(accumulate(partial(Accumulator, self, node), node, ceil_divide(packs - member, size), take_pack))
            if packing.width > 1:
                with self.builder.count(packs * packing.width + member, extent, size) as left_over:
                    own.include_term_at(left_over)
        self.values[node.result] = self._team.all_reduce(node.kind, own.read()).result
        return None

    # Faults

    def check(self, node: Check) -> None:
        with self._on_failure_of(self[node.condition]):
            if node.index is not None:
                leave_faulty_index(self.source, node, self[node.index])
            self._stop(self.source.faults[node.fault])

    @contextmanager
    def _on_failure_of(self, condition: Value) -> Iterator[None]:
        with self.builder.when(op.unlikely(~condition)):
            yield

    def _stop(self, status: int) -> None:
        self.builder.add(Store(STATUS, (const(0, i64),), const(status, i32)))
        self.builder.add(Return())

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """For loops that the team shares out. A thread that fails there must still meet the others after them."""
        with self._in_teams_of(1), self.builder.block() as nodes:
            yield
        if not any(isinstance(node, Return) for node in walk(tuple(nodes))):
            self.builder.nodes += nodes
            return
        failed = self.builder.declare("failed", const(False, boolean))
        with self.builder.loop():
            _BreakOut(self.builder, failed).inline(tuple(nodes))
            self.builder.add(ExitIf(const(True, boolean)))
        self._return_if_any(self.builder.read(failed))

    def _return_if_any(self, condition: Value) -> None:
        with self.builder.when(self._team.all_reduce(Reduction.ANY, Partial(condition)).value):
            self.builder.add(Return())


def _can_fail(stage: Stage) -> bool:
    """Not counting the check of the sizes, which every stage makes for itself."""
    return any(isinstance(each, Check) and each.fault.kind != "size" for each in walk(stage.body))


def _pairwise(kind: Reduction, terms: list[Partial]) -> Partial:
    half = len(terms) // 2
    return combine(kind, _pairwise(kind, terms[:half]), _pairwise(kind, terms[half:])) if half else terms[0]


def _delinearise(number: Value, extents: Sequence[Value]) -> list[Value]:
    """`number` as indices into the extents. The first is not bounded."""
    indices = []
    for extent in reversed(extents[1:]):
        quotient = (number.view(u64) // op.max(extent.view(u64), 1)).view(i64)
        indices.append(number - quotient * extent)
        number = quotient
    return [number, *reversed(indices)]


def _threads_may_share_memory(body: Block, in_place: Iterable[InPlace]) -> bool:
    """Whether one thread of a team could touch memory that another wrote, or is about to write.

    It cannot if each output is touched once, by a loop that is shared out once. A store by the team as a whole needs
    fences even so, since its buffer may be the very input that the other threads are still to read.
    """
    for pair in in_place:
        # Where the two are one array, another index may be another thread's element.
        if len({identity(access.indices[0]) for access in accesses(walk(body)) if access.buffer in pair}) > 1:
            return True
    touched = [access.buffer for access in accesses(walk(body)) if access.buffer.is_writable]
    touched += local_arrays(body)
    not_shared_out = tuple(node for node in body if not can_spread(node))
    return len(set(touched)) < len(touched) or any(access.writes for access in accesses(walk(not_shared_out)))


class _BreakOut(Rewriter):
    """Turns each `Return` into setting a flag and leaving every loop."""

    def __init__(self, builder: Builder, failed: Variable) -> None:
        super().__init__(builder)
        self._failed = failed

    def node(self, node: Node) -> None:
        if isinstance(node, Return):
            self.builder.assign(self._failed, const(True, boolean))
            self.builder.add(ExitIf(const(True, boolean)))
            return
        super().node(node)
        if isinstance(node, For | Loop) and any(isinstance(inner, Return) for inner in inside(node)):
            self.builder.add(ExitIf(self.builder.read(self._failed)))
