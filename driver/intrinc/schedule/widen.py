"""Turns code written for one lane into vector code, with masks in place of divergent branches (if-conversion).

    if lane(8) < count:                 mask = lane(8) < count
        y[first + lane(8)] = 0          y[first] = splat(0)  # where mask

In the result a value has `lanes`. An access with a scalar index and several lanes is contiguous, one with a `ramp` is
strided, and one with any other vector gathers or scatters. Where a scalar access or a call runs, some lane is active.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from intrinc.analysis.divergence import Divergence
from intrinc.ir.builder import Builder
from intrinc.ir.dead_code import remove_dead_code
from intrinc.ir.nodes import Assign, Block, Buffer, Check, ExitIf, For, If, Loop, Node, Program, Store, Variable
from intrinc.ir.rewrite import Rewriter
from intrinc.ir.structure import is_pure, writes_memory
from intrinc.ir.types import Type, boolean, f64, i32, i64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import inside, memory_access, walk
from intrinc.lowering.engine import Engine
from intrinc.lowering.formula import op, select
from intrinc.passes.manager import Context
from intrinc.schedule.atomics import plain_update
from intrinc.schedule.loops import WIDEST_STRIDE
from intrinc.schedule.masks import any_lane

_MOST_NODES_TO_SPECULATE = 24
_ACROSS_LANES = ("shuffle", "first", "part", "any_lane")


def widen_program(program: Program, context: Context) -> Program:
    # The masks and indices that this adds are basic operations, and the engine gives them their rules.
    engine = Engine(context.chooser)
    kernels = (replace(each, body=widen(each.body, engine, context)) for each in program.kernels)
    return replace(program, kernels=tuple(kernels))


def widen(block: Block, builder: Builder, context: Context) -> Block:
    with builder:
        return remove_dead_code(_Widen(builder, Divergence(block), context).rewritten(block))


class _CachedLoad(NamedTuple):
    value: Variable
    is_pending: Variable


class _Widen(Rewriter):
    def __init__(self, builder: Builder, divergence: Divergence, context: Context) -> None:
        super().__init__(builder)
        self._context = context
        self._divergence = divergence
        self._mask: Value | None = None
        """The active lanes, or None for all."""
        self._running: Variable | None = None
        """The lanes that have not yet left the innermost loop, if they can leave apart."""
        self._mask_at_declaration: dict[Variable, Value | None] = {}
        self._cached_loads: dict[Value, _CachedLoad] = {}

    # Vectors and masks

    def _splat(self, value: Value, lanes: int) -> Value:
        return value if value.lanes == lanes else self.builder.value("splat", value.type, (value,), lanes=lanes)

    def _any(self, mask: Value) -> Value:
        return any_lane(mask, self._context.register_bits)

    def _active(self, condition: Value) -> Value:
        return condition if self._mask is None else self._mask & condition

    @contextmanager
    def _under(self, mask: Value | None) -> Iterator[None]:
        outer, self._mask = self._mask, mask
        yield
        self._mask = outer

    @contextmanager
    def _lane_by_lane(self, vectors: Sequence[Value], lanes: int) -> Iterator[tuple[Value, list[Value]]]:
        """Scalarisation: run the body once for each active lane, given its number and its elements of `vectors`."""
        spilled = [self._spill(vector, lanes) for vector in vectors]
        spilled_mask = None if self._mask is None else self._spill(self._mask, lanes)
        with self.builder.count(0, lanes, name="lane") as lane:
            is_active = const(True, boolean) if spilled_mask is None else self.builder.load(spilled_mask, lane)
            with self.builder.when(is_active):
                yield lane, [self.builder.load(array, lane) for array in spilled]

    def _spill(self, vector: Value, lanes: int) -> Buffer:
        array = _local_array(vector.type, lanes)
        self.builder.add(Store(array, (const(0, i64),), self._splat(vector, lanes)))
        return array

    # Values

    def value(self, node: Value) -> Value:
        lanes = self._divergence.lanes(node)
        if node.op in _ACROSS_LANES and not self._divergence.varies(*node.args):
            return self[node.args[0]]
        if node.op == "read":
            return super().value(node)
        if lanes > 1 and node.op == "load":
            return self._cached_load(node, lanes) if node in self._cached_loads else self._load(node, lanes)
        if lanes > 1 and node.op == "call":
            return self._in_each_lane(node, lanes, partial(self.builder.call, node.function))
        if writes_memory(node):
            update = partial(plain_update, node.op, node.buffer)
            return self._in_each_lane(node, lanes, update) if lanes > 1 else update(*self.each(node.args))
        return self.builder.value(node.op, node.type, self.each(node.args), node.attr, lanes=lanes)

    def _in_each_lane(self, node: Value, lanes: int, on_scalars: Callable[..., Value]) -> Value:
        results = _local_array(node.type, lanes)
        with self._lane_by_lane(self.each(node.args), lanes) as (lane, scalars):
            self.builder.add(Store(results, (lane,), on_scalars(*scalars)))
        return self.builder.value("load", node.type, (const(0, i64),), results, lanes=lanes)

    def _index(self, index: Value, lanes: int) -> Value:
        ramp = self._divergence.ramp(index)
        if ramp is None or not 0 < abs(ramp.stride) <= WIDEST_STRIDE:
            return self._splat(self[index], lanes)
        first = self._divergence.forms.build(ramp.first, self.values)
        return first if ramp.stride == 1 else self.builder.value("ramp", i64, (first,), ramp.stride, lanes=lanes)

    def _load(self, node: Value, lanes: int) -> Value:
        index = self._index(node.args[0], lanes)
        args = (index,) if self._mask is None else (index, self._mask)
        return self.builder.value("load", node.type, args, node.buffer, lanes=lanes)

    def _cached_load(self, node: Value, lanes: int) -> Value:
        """Lanes only ever leave a loop, so the first iteration's load serves them all, and none waits for a mask."""
        cached = self._cached_loads[node]
        with self.builder.when(op.unlikely(self.builder.read(cached.is_pending))):
            self.builder.assign(cached.value, self._load(node, lanes))
            self.builder.assign(cached.is_pending, const(False, boolean))
        return self.builder.read(cached.value)

    # Statements

    def store(self, node: Store) -> None:
        lanes = self._divergence.lanes(*node.args)
        if node.adds and self._mask is not None:
            lanes = max(lanes, self._mask.lanes)
        if lanes == 1:
            super().store(node)
        elif node.adds or not self._divergence.varies(*node.indices):
            with self._lane_by_lane(self.each(node.args), lanes) as (_, (index, value)):
                self.builder.add(replace(node, indices=(index,), value=value))
        else:
            index, value = self._index(node.indices[0], lanes), self._splat(self[node.value], lanes)
            self.builder.add(replace(node, indices=(index,), value=value, mask=self._mask))

    def assign(self, node: Assign) -> None:
        lanes = self._divergence.lanes(node.variable)
        value = self._splat(self[node.value], lanes)
        if node.declares:
            self.variables[node.variable] = self.builder.declare(node.variable.name, value, lanes)
            self._mask_at_declaration[node.variable] = self._mask
            return
        variable = self.variables[node.variable]
        some_lanes_are_off = self._mask is not self._mask_at_declaration[node.variable]
        if lanes > 1 and self._mask is not None and some_lanes_are_off and node not in self._divergence.unmasked:
            value = self._splat(select(self._mask, value, self.builder.read(variable)), lanes)
        self.builder.assign(variable, value)

    def check(self, node: Check) -> None:
        condition = self[node.condition]
        if condition.lanes > 1:
            condition = ~self._any(self._active(~condition))
        self.builder.add(Check(condition, node.fault))

    def branch(self, node: If) -> None:
        condition = self[node.condition]
        if condition.lanes == 1:
            return super().branch(node)
        is_rare = condition.op == "unlikely"
        if is_rare:
            condition = condition.args[0]
        self._arm(node.then, self._active(condition), is_rare)
        return self._arm(node.otherwise, self._active(~condition), is_rare=False)

    def _arm(self, block: Block, mask: Value, is_rare: bool) -> None:
        if is_rare:
            is_entered = op.unlikely(self._any(mask))
        else:
            is_entered = const(True, boolean) if self._can_speculate(block) else self._any(mask)
        with self._under(mask), self.builder.when(is_entered):
            self.inline(block)

    def _can_speculate(self, block: Block) -> bool:
        """Whether the block is harmless with no lane active, and too short to be worth a branch."""
        for count, node in enumerate(walk(block)):
            access = memory_access(node)
            is_unmasked_access = access is not None and not self._divergence.varies(*access.indices)
            if count > _MOST_NODES_TO_SPECULATE or not _is_straight_line(node) or is_unmasked_access:
                return False
        return True

    # Loops

    def counted(self, node: For) -> None:
        start, stop, step = self.range_of(node)
        if max(start.lanes, stop.lanes, step.lanes) == 1:
            with self._divergent_exits(node) as enter, self.builder.count(start, stop, step, node.index.name) as index:
                enter()
                self.values[node.index] = index
                self.inline(node.body)
            return
        # Each lane has its own bounds, so all count from 0 together, and each leaves at its own stop.
        offset = self.builder.declare("offset", const(0, i64))
        with self._divergent_exits(node) as enter, self.builder.loop():
            enter()
            travelled = self.builder.read(offset)
            self.values[node.index] = start + travelled
            self._leave(self[node.index] >= stop)
            self.builder.assign(offset, travelled + step)
            self.inline(node.body)

    def loop(self, node: Loop) -> None:
        with self._divergent_exits(node) as enter, self.builder.loop():
            enter()
            self.inline(node.body)

    @contextmanager
    def _divergent_exits(self, node: For | Loop) -> Iterator[Callable[[], None]]:
        """Around a loop that lanes may leave apart. What it gives must be called at the top of the loop's body."""
        outer, lanes = self._running, self._divergence.lanes(node)
        running = None
        if lanes > 1:
            everyone = const(True, boolean) if self._mask is None else self._mask
            flags = _to_flags(everyone, self._type_of_flags(node))
            running = self.builder.declare("running", self._splat(flags, lanes), lanes)
            for load in filter(self._divergence.varies, _invariant_loads(node)):
                width = self._divergence.lanes(load)
                value = self.builder.declare("cached", self._splat(const(0, load.type), width), width)
                self._cached_loads[load] = _CachedLoad(value, self.builder.declare("is_pending", const(True, boolean)))

        def enter() -> None:
            if running:
                self._mask = _to_mask(self.builder.read(running))

        self._running = running
        with self._under(self._mask):
            yield enter
        self._running = outer

    def _type_of_flags(self, loop: For | Loop) -> Type:
        """Without mask registers, a back end would pack a mask that a loop carries, and unpack it for each use."""
        if self._context.has_mask_registers:
            return boolean
        return i64 if any(isinstance(node, Value) and node.type is f64 for node in inside(loop)) else i32

    def exit(self, node: ExitIf) -> None:
        # One reason at a time, so that one that all lanes share needs no mask.
        for reason in _disjuncts(self[node.condition]):
            self._leave(reason)

    def _leave(self, condition: Value) -> None:
        if condition.lanes > 1:
            assert self._running
            flags = self.builder.read(self._running) & _to_flags(~condition, self._running.type)
            self.builder.assign(self._running, flags)
            self._mask = _to_mask(flags)
            condition = ~self._any(self._mask)
        self.builder.add(ExitIf(condition))


def _disjuncts(condition: Value) -> list[Value]:
    """Two conditions of which it is the `or`, if just one of those varies. Otherwise, itself."""
    is_negated = condition.op == "bitwise_not"
    inner = condition.args[0] if is_negated else condition
    if inner.op != ("bitwise_and" if is_negated else "bitwise_or") or inner.args[0].lanes == inner.args[1].lanes:
        return [condition]
    return [~arg if is_negated else arg for arg in inner.args]


def _to_flags(mask: Value, type: Type) -> Value:
    return mask if type is boolean else select(mask, const(-1, type), 0)


def _to_mask(flags: Value) -> Value:
    return flags if flags.type is boolean else flags < 0


def _is_straight_line(node: Node) -> bool:
    if isinstance(node, Value):
        return node.op != "call" and not writes_memory(node)
    return isinstance(node, Assign | If | Store)


def _invariant_loads(loop: For | Loop) -> Iterator[Value]:
    """The loads of inputs that stand directly in a loop, and whose index is the same in every iteration."""
    changing: set[Value] = {loop.index} if isinstance(loop, For) else set()
    for node in loop.body:
        if not isinstance(node, Value):
            continue
        reads_input = node.op == "load" and not node.buffer.is_writable
        if not (reads_input or is_pure(node)) or not changing.isdisjoint(node.args):
            changing.add(node)
        elif reads_input:
            yield node


def _local_array(type: Type, lanes: int) -> Buffer:
    return Buffer("lanes", type, (const(lanes, i64),), "local")
