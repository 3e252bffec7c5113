"""Atomics that give the old value: as plain updates where one thread makes them all, and as loops where a GPU has no
instruction for them. The pass makes a loop serial if the GPU has no atomics of that width at all.

    for i in parallel(n):                    for i in range(n):
        at[i] = atomic_add(count[0], 1)          at[i] = atomic_add(count[0], 1)
"""

from __future__ import annotations

from dataclasses import replace

from intrinc.ir.nodes import ATOMIC_UPDATES, COMPARE_AND_SWAP, Buffer, ExitIf, For, Node, Store
from intrinc.ir.value import Value, const
from intrinc.ir.walks import walk
from intrinc.lowering.formula import builder
from intrinc.passes.transform import Transform


def plain_update(name: str, buffer: Buffer, index: Value, operand: Value) -> Value:
    """What the atomic does, for where no other thread can interfere. Gives the old value."""
    old = builder().load(buffer, index)
    builder().add(Store(buffer, (index,), builder().apply(ATOMIC_UPDATES[name], old, operand)))
    return old


def atomic_update(name: str, buffer: Buffer, index: Value, operand: Value) -> Value:
    """No instruction orders floats as `min` and `max` do, so those retry a compare-and-swap."""
    type, combine = buffer.type, ATOMIC_UPDATES[name]
    if combine == "add" or not type.is_float:
        return builder().value(name, type, (index, operand), buffer)
    # The first guess is 0, since a plain read would race with the other threads' updates.
    seen = builder().declare("seen", const(0, type.unsigned))
    with builder().loop():
        expected = builder().read(seen)
        desired = builder().apply(combine, expected.view(type), operand).view(type.unsigned)
        found = builder().value(COMPARE_AND_SWAP, type.unsigned, (index, expected, desired), buffer)
        builder().assign(seen, found)
        builder().add(ExitIf(found == expected))
    return builder().read(seen).view(type)


class OrderAtomics(Transform):
    def applies(self) -> bool:
        return any(map(self._is_too_wide, walk(self.source.body)))

    def _is_too_wide(self, node: Node) -> bool:
        machine = self.context.chooser.settings.machine.threads
        assert machine
        return isinstance(node, Value) and node.op in ATOMIC_UPDATES and node.type.bits > machine.atomic_bits

    def counted(self, node: For) -> None:
        atomic = next(filter(self._is_too_wide, walk(node.body)), None) if node.parallel else None
        if not isinstance(atomic, Value):
            return super().counted(node)
        reason = f"this machine has no `atomic_{ATOMIC_UPDATES[atomic.op]}` of {atomic.type}"
        self.remark("serial", node.index.span, f"the loop over `{node.index.name}` runs in order: {reason}")
        return super().counted(replace(node, parallel=False))
