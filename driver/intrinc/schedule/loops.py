"""Questions that several passes ask of a loop."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple, TypeGuard

from intrinc.analysis.divergence import Divergence
from intrinc.analysis.forms import Forms
from intrinc.ir.nodes import Assign, Block, CountedLoop, For, Loop, Node, Reduce, Statement, Store, Variable
from intrinc.ir.value import Value
from intrinc.ir.walks import MemoryAccess, accesses, inside, memory_access, walk

FEWEST_TO_SPREAD = 8
WIDEST_STRIDE = 4
"""Up to this stride, whole vectors and shuffles beat a gather."""

_TYPICAL_TRIP_COUNT = 16


def can_spread(node: Node) -> TypeGuard[CountedLoop]:
    """Whether this is a loop whose iterations can run side by side, and has enough of them."""
    if not (isinstance(node, Reduce) or (isinstance(node, For) and node.parallel)):
        return False
    trip_count = node.range.trip_count
    return trip_count is None or trip_count >= FEWEST_TO_SPREAD


def is_spread(node: Node) -> TypeGuard[CountedLoop]:
    return isinstance(node, For | Reduce) and node.spread


def has_spread_loop(block: Block) -> bool:
    return any(map(is_spread, walk(block)))


def has_atomics(loop: CountedLoop) -> bool:
    return any(access.is_atomic for access in accesses(inside(loop)))


def has_known_place(access: Value | Store, loop: For) -> bool:
    """Whether this is a store that every iteration makes, at an index that needs nothing from the loop's body."""
    if not isinstance(access, Store) or access not in set(loop.body):
        return False
    forms = Forms()
    made_inside = {node.result if isinstance(node, Reduce) else node for node in loop.body}
    return made_inside.isdisjoint(forms.unknowns(forms[access.indices[0]]))


def uses(block: Block) -> set[Value | Variable]:
    """The values that it takes as arguments, and the variables that it reads or assigns."""
    used: set[Value | Variable] = set()
    for node in walk(block):
        used.update(node.args)
        if isinstance(node, Assign) or (isinstance(node, Value) and node.op == "read"):
            used.add(node.variable)
    return used


def body_of(statement: Statement) -> Block:
    """All its blocks as one."""
    return tuple(node for block in statement.blocks for node in block)


def perfectly_nested(outer: For) -> For | None:
    """The parallel loop that is all of this one's body, if its extent does not depend on this one."""
    inner = outer.body[0] if len(outer.body) == 1 else None
    is_nested = outer.parallel and isinstance(inner, For) and inner.parallel and inner.range.stop is not outer.index
    return inner if is_nested and isinstance(inner, For) else None


def with_frequencies(block: Block, frequency: int = 1) -> Iterator[tuple[Node, int]]:
    """Each node, with a guess at how often it runs for one run of the block."""
    for node in block:
        yield node, frequency
        if isinstance(node, Statement):
            for inner in node.blocks:
                yield from with_frequencies(inner, frequency * guessed_trip_count(node))


def guessed_trip_count(statement: Statement) -> int:
    if isinstance(statement, For | Reduce):
        return min(statement.range.trip_count or _TYPICAL_TRIP_COUNT, _TYPICAL_TRIP_COUNT)
    return _TYPICAL_TRIP_COUNT if isinstance(statement, Loop) else 1


class Pattern(Enum):
    """Where neighbouring iterations of a loop make an access."""

    UNIFORM = "at the same element"
    CONTIGUOUS = "at neighbouring elements"
    STRIDED = "a few elements apart"
    SCATTERED = "far apart, or anywhere"


class AccessPattern(NamedTuple):
    access: MemoryAccess
    pattern: Pattern
    stride: int | None
    frequency: int


def access_patterns(loop: CountedLoop) -> list[AccessPattern]:
    """How the loop's iterations move through each array. Tables are small, and are left out."""
    body = body_of(loop)
    divergence = Divergence(body, loop.index)
    patterns = []
    for node, frequency in with_frequencies(body):
        access = memory_access(node)
        if access and access.buffer.access != "table":
            stride = divergence.stride(access.indices[0])
            patterns.append(AccessPattern(access, _pattern(stride), stride, frequency))
    return patterns


def _pattern(stride: int | None) -> Pattern:
    if stride is None or abs(stride) > WIDEST_STRIDE:
        return Pattern.SCATTERED
    return {0: Pattern.UNIFORM, 1: Pattern.CONTIGUOUS}.get(abs(stride), Pattern.STRIDED)


def scatter_cost(patterns: list[AccessPattern]) -> int:
    """How much worse than contiguous the accesses are, if this loop takes the lanes."""
    penalties = {Pattern.STRIDED: 1, Pattern.SCATTERED: 2}
    return sum(penalties.get(each.pattern, 0) * each.frequency for each in patterns)
