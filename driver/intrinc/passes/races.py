"""Makes a parallel loop right where one iteration may read what another writes.

Additions to an element become atomic. Any other such loop runs in order.

    for i in parallel(n):              for i in parallel(n):
        y[at[i]] += 1                      atomic_add(y[at[i]], 1)
    for i in parallel(n):              for i in range(n):
        y[at[i]] *= 2                      y[at[i]] *= 2
"""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from intrinc.ir.builder import Builder, identity
from intrinc.ir.nodes import ATOMIC_TYPES, Block, Buffer, For, Kernel, Node, Statement, Store
from intrinc.ir.value import Value
from intrinc.ir.walks import accesses, inside, walk
from intrinc.passes.dependence import contended_buffers
from intrinc.passes.manager import Context
from intrinc.passes.transform import WithFacts


class _Addition(NamedTuple):
    amount: Value
    is_subtracted: bool


class ResolveRaces(WithFacts):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self._atomic: dict[Store, _Addition] = {}

    def applies(self) -> bool:
        found = accesses(walk(self.source.body))
        return any(access.buffer.is_writable and (access.is_atomic or not access.writes) for access in found)

    def counted(self, node: For) -> None:
        repeats = node.parallel and node.range.trip_count not in (0, 1)
        contended = contended_buffers(node, self) if repeats else []
        if not contended:
            return super().counted(node)
        additions = _as_additions(node, contended)
        if additions is not None and self._prefers_atomics(node):
            for store in additions.keys() - self._atomic.keys():
                reason = f"iterations may add to the same element of `{store.buffer.name}`"
                self.remark("atomic", store.span if node.index.span else None, f"{reason}, so the addition is atomic")
            self._atomic |= additions
            return super().counted(node)
        reason = f"an iteration may read an element of `{contended[0].name}` that another writes"
        self.remark("serial", node.index.span, f"the loop over `{node.index.name}` runs in order: {reason}")
        return super().counted(replace(node, parallel=False))

    def _prefers_atomics(self, loop: For) -> bool:
        """A CPU makes atomic additions one at a time, so there it is better to leave the lanes to an inner loop."""
        has_inner_loop = any(isinstance(node, For) and node.parallel for node in inside(loop))
        return self.context.is_gpu or not has_inner_loop

    def store(self, node: Store) -> None:
        if node not in self._atomic:
            return super().store(node)
        amount, is_subtracted = self._atomic[node]
        value = -self[amount] if is_subtracted else self[amount]
        return self.builder.add(replace(node, indices=self.each(node.indices), value=value, adds=True))


def _as_additions(loop: For, buffers: list[Buffer]) -> dict[Store, _Addition] | None:
    """The plain stores to these buffers, if all that the loop does to them is add."""
    if any(buffer.type not in ATOMIC_TYPES or buffer.access == "local" for buffer in buffers):
        return None
    uses = Counter(arg for node in inside(loop) for arg in node.args)
    additions: dict[Store, _Addition] = {}
    for block in (loop.body, *_inner_blocks(loop)):
        for buffer in buffers:
            found = _additions_in(block, buffer, uses)
            if found is None:
                return None
            additions |= found
    return additions


def _inner_blocks(loop: For) -> list[Block]:
    return [block for node in inside(loop) if isinstance(node, Statement) for block in node.blocks]


def _additions_in(block: Block, buffer: Buffer, uses: Counter[Value]) -> dict[Store, _Addition] | None:
    """Each load must go only into the next store, with no other access to the buffer between them."""
    additions: dict[Store, _Addition] = {}
    load: Value | None = None
    for node in block:
        if not _touches(node, buffer):
            continue
        if load is not None:
            addition = _addition(load, node, uses) if isinstance(node, Store) else None
            if not isinstance(node, Store) or addition is None:
                return None
            additions[node], load = addition, None
        elif isinstance(node, Value) and node.op == "load":
            load = node
        elif isinstance(node, Value) or (isinstance(node, Store) and not node.adds):
            return None
    return additions if load is None else None


def _touches(node: Node, buffer: Buffer) -> bool:
    return any(access.buffer is buffer for access in accesses(walk((node,))))


def _addition(load: Value, store: Store, uses: Counter[Value]) -> _Addition | None:
    total = store.value
    is_same_place = list(map(identity, load.args)) == list(map(identity, store.indices))
    if store.adds or not is_same_place or uses[load] != 1 or uses[total] != 1 or total.op not in ("add", "sub"):
        return None
    if total.args[0] is load:
        return _Addition(total.args[1], total.op == "sub")
    return _Addition(total.args[0], False) if total.args[1] is load and total.op == "add" else None
