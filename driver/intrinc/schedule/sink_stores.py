"""Store sinking: where every arm of a branch writes the same element, one store after the branch does.

    if x[i] < 0:                    if x[i] < 0:
        y[i] = expm1(x[i])              stored = expm1(x[i])
    else:                           else:
        y[i] = x[i]                     stored = x[i]
                                    y[i] = stored

That store needs no mask, and can be aligned, streamed, or packed with its neighbours.
"""

from __future__ import annotations

from dataclasses import replace

from intrinc.analysis.forms import Forms
from intrinc.ir.builder import Builder
from intrinc.ir.nodes import Assign, Block, Buffer, If, Kernel, Node, Store, Variable
from intrinc.ir.value import Value, const
from intrinc.ir.walks import accesses, inside, walk
from intrinc.passes.manager import Context
from intrinc.passes.transform import Transform


class SinkStores(Transform):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self._forms = Forms()
        self._sunk: dict[Store, Variable] = {}

    def applies(self) -> bool:
        return any(isinstance(node, If) and self._common_stores(node) for node in walk(self.source.body))

    def branch(self, node: If) -> None:
        groups = [stores for stores in self._common_stores(node) if stores[0] not in self._sunk]
        for stores in groups:
            self._sunk |= dict.fromkeys(stores, self.builder.declare("stored", const(0, stores[0].buffer.type)))
        super().branch(node)
        for first, *_ in groups:
            index = self._forms.build(self._forms[first.indices[0]], self.values)
            self.builder.add(replace(first, indices=(index,), value=self.builder.read(self._sunk[first])))

    def store(self, node: Store) -> None:
        if node in self._sunk:
            self.builder.assign(self._sunk[node], self[node.value])
        else:
            super().store(node)

    def _common_stores(self, branch: If) -> list[list[Store]]:
        """For each buffer whose last access is the same store on every path, those stores."""
        if not branch.otherwise or not all(isinstance(node, Value | Assign | If | Store) for node in inside(branch)):
            return []
        made_inside, groups = set(inside(branch)), []
        for buffer in dict.fromkeys(access.buffer for access in accesses(inside(branch)) if access.writes):
            stores = _last_stores((branch,), buffer)
            places = [self._forms[store.indices[0]] for store in stores]
            is_one_place = bool(places) and all((place - places[0]).constant == 0 for place in places)
            if is_one_place and made_inside.isdisjoint(self._forms.unknowns(places[0])):
                groups.append(stores)
        return groups


def _last_stores(block: Block, buffer: Buffer) -> list[Store]:
    """One for each path through the block. There are none unless a plain store is the last access on each."""
    last = next((node for node in reversed(block) if _touches(node, buffer)), None)
    if isinstance(last, If):
        then, otherwise = (_last_stores(arm, buffer) for arm in last.blocks)
        return then + otherwise if then and otherwise else []
    return [last] if isinstance(last, Store) and not last.adds else []


def _touches(node: Node, buffer: Buffer) -> bool:
    return any(access.buffer is buffer for access in accesses(walk((node,))))
