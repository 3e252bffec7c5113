"""The two passes that apply the plugins' rules."""

from __future__ import annotations

from intrinc.ir.nodes import Program
from intrinc.lowering.engine import Engine
from intrinc.passes.manager import Context


def lower(program: Program, context: Context) -> Program:
    """Lower the source's calls, and log them.

    This comes before the loop transforms, so that they see what a body really costs, and cannot change which rule a
    call gets. Index arithmetic is left standing for them.
    """
    lowered, log = Engine(context.chooser, keeps_indices=True).lower(program)
    context.log.extend(log)
    return lowered


def legalise(program: Program, context: Context) -> Program:
    """Lower the index arithmetic, and whatever the schedule has added."""
    return Engine(context.chooser).lower(program)[0]
