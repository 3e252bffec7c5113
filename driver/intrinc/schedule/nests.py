"""Makes nests perfect, by moving the integer arithmetic that stands between two loops out of both, or into both.

    for i in parallel(m):                  last = n - 1
        last, row = n - 1, i * n           for i in parallel(m):
        for j in parallel(last):               for j in parallel(last):
            y[row + j] = 0                         row = i * n
                                                   y[row + j] = 0

No integer operation can fail, so it may run where it did not before. The back end hoists again what was sunk.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TypeGuard

from intrinc.ir.nodes import Block, For, Node, Program, Reduce, Statement
from intrinc.ir.structure import is_pure
from intrinc.ir.value import Value
from intrinc.ir.walks import with_blocks
from intrinc.passes.manager import Context


def perfect_nests(program: Program, context: Context) -> Program:
    return replace(program, kernels=tuple(replace(kernel, body=_perfected(kernel.body)) for kernel in program.kernels))


def _perfected(block: Block) -> Block:
    nodes: list[Node] = []
    for node in block:
        if isinstance(node, Statement) and node.blocks:
            blocks = [_perfected(inner) for inner in node.blocks]
            if isinstance(node, For | Reduce):
                hoisted = _invariant_extents(blocks[-1], node.index)
                nodes += hoisted
                blocks[-1] = tuple(each for each in blocks[-1] if each not in hoisted)
            if isinstance(node, For) and node.parallel:
                blocks[-1] = _sunk(blocks[-1])
            node = with_blocks(node, blocks)
        nodes.append(node)
    return tuple(nodes)


def _is_integer_arithmetic(node: Node) -> TypeGuard[Value]:
    return isinstance(node, Value) and is_pure(node) and node.type.is_integer


def _invariant_extents(body: Block, index: Value) -> dict[Node, None]:
    """In order, what the ranges of the loops in the body are worked out from, and that no iteration changes."""
    varying: set[Node] = {index}
    for node in body:
        if not (_is_integer_arithmetic(node) and varying.isdisjoint(node.args)):
            varying.add(node.result if isinstance(node, Reduce) else node)
    needed: set[Node] = set()
    for node in reversed(body):
        if isinstance(node, For | Reduce):
            needed.update(node.range)
        elif node in needed and node not in varying:
            needed.update(node.args)
    return {node: None for node in body if node in needed and node not in varying}


def _sunk(body: Block) -> Block:
    """If the body is arithmetic and then a parallel loop, just that loop, with the arithmetic inside its nest."""
    prelude, inner = body[:-1], body[-1] if body else None
    if not (prelude and isinstance(inner, For) and inner.parallel and all(map(_is_integer_arithmetic, prelude))):
        return body
    if inner.range.stop in set(prelude):
        return body
    return (replace(inner, body=_sunk((*prelude, *inner.body))),)
