"""Loop fission: the whole steps of a long body run as several short loops over one tile.

    for first in range(0, n, 32):               for tile in range(0, n, 192):
        y[first] = log(1 + exp(x[first]))           for first in range(tile, tile + 192, 32):
                                                        kept[first - tile] = exp(x[first])
                                                    for first in range(tile, tile + 192, 32):
                                                        y[first] = log(1 + kept[first - tile])

A CPU looks only so far ahead. It overlaps the steps of a short loop, but in a long one it waits on each step's chains.
"""

from __future__ import annotations

from collections import Counter
from itertools import accumulate, pairwise
from typing import NamedTuple

from intrinc.analysis.divergence import Divergence
from intrinc.ir.nodes import Assign, Block, Buffer, For, If, Node, Variable
from intrinc.ir.structure import is_pure
from intrinc.ir.types import boolean, i64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import accesses, assigned_variables, memory_access, walk
from intrinc.schedule.loops import uses

_OPERATIONS_IN_A_PHASE = 12
# A shorter body, such as one `exp` in f32, overlaps well as it is.
_FEWEST_OPERATIONS_TO_CUT = 22
# A value that passes from one phase to another is stored and loaded. A mask must be packed and unpacked too.
_COST_OF_A_MASK = 4
_MOST_COST_OF_A_CUT = 3
_FREE_OPERATIONS = ("bitcast", "read", "unlikely", "neg")


class Phase(NamedTuple):
    inputs: list[Value]
    """What it takes from earlier phases."""
    nodes: Block
    outputs: list[Value]
    """What it leaves for later ones."""


def phases_of(loop: For) -> list[Phase]:
    """The body of a spread loop, in one phase or more. Only the last writes to memory."""
    body, rematerialisable = loop.body, _rematerialisable(loop)
    others = tuple(node for node in body if node not in rematerialisable)
    made_once = {*others, *assigned_variables(others)}
    lifetimes = {thing: span for thing, span in _lifetimes(body).items() if thing in made_once}
    cuts = _cuts(body, rematerialisable, lifetimes)
    kept = {thing: span for thing, span in lifetimes.items() if isinstance(thing, Value)}
    phases = []
    for start, stop in pairwise([0, *cuts, len(body)]):
        inputs = [value for value, span in kept.items() if span.first < start <= span.last]
        outputs = [value for value, span in kept.items() if start <= span.first < stop <= span.last]
        prologue = [node for node in body[:start] if node in rematerialisable]
        phases.append(Phase(inputs, (*prologue, *body[start:stop]), outputs))
    return phases


def arrays_between(phases: list[Phase], length: int) -> dict[Value, Buffer]:
    """Where each value waits for a later phase. Those that are never live together share an array."""
    arrays: dict[Value, Buffer] = {}
    for phase, following in pairwise(phases):
        for value in phase.outputs:
            taken = {arrays[each] for each in following.inputs if each in arrays}
            free = (array for array in arrays.values() if array.type is value.type and array not in taken)
            arrays[value] = next(free, None) or Buffer("kept", value.type, (const(length, i64),), "local")
    return arrays


class _Lifetime(NamedTuple):
    """Positions in the body."""

    first: int
    last: int


def _lifetimes(body: Block) -> dict[Value | Variable, _Lifetime]:
    found: dict[Value | Variable, _Lifetime] = {}
    for position, node in enumerate(body):
        for thing in uses((node,)):
            if thing in found:
                found[thing] = found[thing]._replace(last=position)
        if isinstance(node, Value):
            found[node] = _Lifetime(position, position)
        elif isinstance(node, Assign) and node.declares:
            found[node.variable] = _Lifetime(position, position)
    return found


def _rematerialisable(loop: For) -> set[Node]:
    """What each phase had better work out again: what all lanes share, indices, and contiguous loads."""
    divergence = Divergence(loop.body, loop.index)

    def is_cheap(node: Node) -> bool:
        if isinstance(node, Value) and divergence.varies(node):
            if node.op == "load":
                return divergence.stride(node.args[0]) == 1
            return is_pure(node) and node.type is i64 and divergence.stride(node) is not None
        return _only_computes(node) and not divergence.varies(*uses((node,)))

    cheap = [node for node in loop.body if is_cheap(node)]
    others = set(loop.body) - set(cheap)
    unavailable: set[Node | Variable] = {*others, *assigned_variables(tuple(others))}
    for node in cheap:
        if not unavailable.isdisjoint(uses((node,))):
            unavailable |= {node, *assigned_variables((node,))}
    return set(cheap) - unavailable


def _cuts(body: Block, rematerialisable: set[Node], lifetimes: dict[Value | Variable, _Lifetime]) -> list[int]:
    """Each is at the cheapest place that leaves a phase of about the right length before it, and enough after."""
    done = [0, *accumulate(0 if node in rematerialisable else _operations(node) for node in body)]
    if done[-1] < _FEWEST_OPERATIONS_TO_CUT:
        return []
    costs = _costs_of_cuts(body, lifetimes)
    first_barrier = next((position for position, node in enumerate(body) if not _only_computes(node)), len(body))
    shortest = _OPERATIONS_IN_A_PHASE * 2 // 3
    places = [
        place
        for place in range(1, first_barrier)
        if costs[place] <= _MOST_COST_OF_A_CUT and done[place] <= done[-1] - shortest
    ]
    cuts, start = [], 0
    while places := [place for place in places if done[place] >= start + shortest]:
        near = [place for place in places if done[place] <= done[places[0]] + shortest]
        cuts.append(min(near, key=lambda place: (costs[place], abs(done[place] - start - _OPERATIONS_IN_A_PHASE))))
        start = done[cuts[-1]]
    return cuts


def _costs_of_cuts(body: Block, lifetimes: dict[Value | Variable, _Lifetime]) -> list[int]:
    """For each position, of a cut just before it.

    No variable may cross one. Nor may an index into tables, since a writer reads those that share it together.
    """
    into_tables = {access.indices[0] for access in accesses(body) if access.buffer.access == "table"}
    changes = Counter[int]()
    for thing, span in lifetimes.items():
        if isinstance(thing, Variable) or thing in into_tables:
            cost = _MOST_COST_OF_A_CUT + 1
        else:
            cost = _COST_OF_A_MASK if thing.type is boolean else 1
        changes[span.first + 1] += cost
        changes[span.last + 1] -= cost
    return list(accumulate(changes[position] for position in range(len(body))))


def _operations(node: Node) -> int:
    """On the usual path."""
    if isinstance(node, If) and node.condition.op != "unlikely":
        return sum(map(_operations, (*node.then, *node.otherwise)))
    return 1 if isinstance(node, Value) and node.op not in _FREE_OPERATIONS else 0


def _only_computes(node: Node) -> bool:
    def is_harmless(inner: Node) -> bool:
        access = memory_access(inner)
        return not access.writes if access else isinstance(inner, Value | Assign | If)

    return all(map(is_harmless, walk((node,))))
