"""Lets one GPU thread do several neighbouring iterations, so that it can load and store them in one access.

    y[i] = x[i] + 1        pair = load(x, i, lanes=2)
                           y[i] = pack(extract(pair, 0) + 1, extract(pair, 1) + 1)

It is unroll-and-jam by the width of an access. The writer deals with an address that turns out not to be aligned.
"""

from __future__ import annotations

from collections import ChainMap
from collections.abc import MutableMapping
from dataclasses import replace
from typing import NamedTuple

from intrinc.analysis.divergence import Divergence
from intrinc.ir.nodes import CountedLoop, For, Node, Reduce, Store, Variable
from intrinc.ir.rewrite import Rewriter
from intrinc.ir.types import boolean
from intrinc.ir.value import Value
from intrinc.ir.walks import accesses, inside, local_arrays, walk
from intrinc.machine import ThreadModel
from intrinc.schedule.reduction import depends_on_order

_MOST_ITERATIONS = 8
_MOST_NODES = 2400


class _Copy(NamedTuple):
    """What a rewriter knows in one of the iterations."""

    values: MutableMapping[Value, Value]
    variables: MutableMapping[Variable, Variable]


class Packing:
    """For one loop: which accesses are packed, and how many iterations go together."""

    def __init__(self, loop: CountedLoop, machine: ThreadModel) -> None:
        self._loop = loop
        self._elements: dict[Node, int] = {}
        """For each access that is packed, how many elements fill one."""
        is_filtered = isinstance(loop, Reduce) and loop.is_filtered
        if not is_filtered and not local_arrays(loop.body) and not _walks_columns(loop):
            divergence = Divergence(loop.body, loop.index)
            for access in accesses(loop.body):
                can_pack = (
                    access.buffer.type is not boolean and access.buffer.access != "local" and not access.is_atomic
                )
                if can_pack and divergence.stride(access.indices[0]) == 1:
                    self._elements[access.node] = max(machine.access_bytes // access.buffer.type.bytes, 1)
        self.width = min(max(self._elements.values(), default=1), _MOST_ITERATIONS)
        # The width decides the order of a sum, so its bits must not depend on just how long its body came out.
        size = 0 if depends_on_order(loop) else sum(1 for _ in walk(loop.body))
        while self.width > 1 and self.width * size > _MOST_NODES:
            self.width //= 2
        self._most_elements = min(self.width, machine.access_elements)

    def copy(self, copier: Rewriter, first: Value) -> list[MutableMapping[Value, Value]]:
        """Copy the body for `width` iterations from `first`, node by node in step. Gives each one's values."""
        outer = _Copy(copier.values, copier.variables)
        copies = [
            _Copy(ChainMap({self._loop.index: first + offset}, outer.values), ChainMap({}, outer.variables))
            for offset in range(self.width)
        ]
        for node in self._loop.body:
            together = min(self._elements.get(node, 1), self._most_elements)
            for start in range(0, self.width, together):
                copier.values, copier.variables = copies[start]
                if together == 1:
                    copier.node(node)
                else:
                    _pack(copier, node, copies[start : start + together])
        copier.values, copier.variables = outer
        return [each.values for each in copies]


def _walks_columns(loop: CountedLoop) -> bool:
    """Copies of an inner loop run in turn, so a warp would touch only part of each line that it loads there."""
    inner_loops = [node for node in loop.body if isinstance(node, For | Reduce)]
    if not inner_loops:
        return False
    divergence = Divergence(loop.body, loop.index)
    return any(divergence.varies(*access.indices) for inner in inner_loops for access in accesses(inside(inner)))


def _pack(copier: Rewriter, node: Node, copies: list[_Copy]) -> None:
    builder = copier.builder
    if isinstance(node, Store):
        elements = tuple(each.values.get(node.value, node.value) for each in copies)
        pack = builder.value("pack", node.value.type, elements, lanes=len(copies))
        builder.add(replace(node, indices=copier.each(node.indices), value=pack))
    elif isinstance(node, Value):
        pack = builder.value("load", node.type, copier.each(node.args), node.buffer, lanes=len(copies))
        for lane, each in enumerate(copies):
            each.values[node] = builder.value("extract", node.type, (pack,), lane, lanes=1)
