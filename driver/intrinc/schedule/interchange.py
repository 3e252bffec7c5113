"""Loop interchange: in a perfect nest of parallel loops, the one that walks memory goes innermost.

for j in parallel(n):              for i in parallel(m):
    for i in parallel(m):              for j in parallel(n):
        y[i * n + j] = 0                   y[i * n + j] = 0
"""

from __future__ import annotations

from dataclasses import replace

from intrinc.ir.nodes import For
from intrinc.ir.walks import walk
from intrinc.passes.transform import Transform
from intrinc.schedule.loops import access_patterns, can_spread, perfectly_nested, scatter_cost


class Interchange(Transform):
    def applies(self) -> bool:
        return any(isinstance(node, For) and _best_order(node) for node in walk(self.source.body))

    def counted(self, node: For) -> None:
        order = _best_order(node)
        if order is None:
            return super().counted(node)
        body = _perfect_nest(node)[-1].body
        for loop in reversed(order):
            node = replace(loop, body=body)
            body = (node,)
        return super().counted(node)


def _perfect_nest(loop: For) -> list[For]:
    nest = [loop]
    while (inner := perfectly_nested(nest[-1])) and not any(inner.range.stop is outer.index for outer in nest):
        nest.append(inner)
    return nest


def _best_order(loop: For) -> list[For] | None:
    """The nest's loops from the outside in, if that is not their order already. Short loops keep their places."""
    nest = _perfect_nest(loop)
    movable = [position for position, each in enumerate(nest) if can_spread(each)]
    if len(movable) < 2:
        return None
    innermost_body = nest[-1].body
    costs = {at: scatter_cost(access_patterns(replace(nest[at], body=innermost_body))) for at in movable}
    last = movable[-1]
    best = min(reversed(movable), key=costs.__getitem__)
    if best == last:
        return None
    nest[best], nest[last] = nest[last], nest[best]
    return nest
