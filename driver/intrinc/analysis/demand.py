"""The conditions under which a value is needed. In `log(x) if x > 0 else 0`, the logarithm is needed only if x > 0.

Both arms of a select are worked out, but where an arm is not chosen, it may be anything.
"""

from __future__ import annotations

from intrinc.ir.nodes import Block
from intrinc.ir.structure import is_pure
from intrinc.ir.value import Value
from intrinc.ir.walks import walk

_MOST_CONDITIONS = 4


type Demand = dict[Value, bool]
"""Each condition, with the truth that it has wherever the value is needed."""


def demands(block: Block) -> dict[Value, Demand]:
    """Each of a value's conditions is worked out before the value is."""
    nodes = list(walk(block))
    found: dict[Value, Demand] = {}
    # A reduction comes before the values that it uses, so the statements go first.
    for node in nodes:
        if not isinstance(node, Value):
            found |= {arg: {} for arg in node.args}
    later: set[Value] = set()
    for node in reversed(nodes):
        if not isinstance(node, Value):
            continue
        later.add(node)
        own = found[node] = {each: truth for each, truth in found.get(node, {}).items() if each not in later}
        for position, arg in enumerate(node.args):
            demand = _demand_of_argument(node, position, own)
            others = found.get(arg, demand)
            found[arg] = {each: truth for each, truth in demand.items() if others.get(each) is truth}
    return found


def _demand_of_argument(user: Value, position: int, own: Demand) -> Demand:
    if not is_pure(user):
        return {}
    is_arm = user.op == "select" and position > 0
    return own | {user.args[0]: position == 1} if is_arm and len(own) < _MOST_CONDITIONS else own
