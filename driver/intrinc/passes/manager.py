"""Runs a list of passes, and shows the IR between them to the verifier and to whoever asks."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from intrinc.ir.nodes import Program
from intrinc.ir.properties import Property
from intrinc.lowering.choice import Chooser
from intrinc.lowering.engine import Lowering

type Observer = Callable[[str, Program], None]
"""Is given each pass's name, and the program after it."""


class Context(NamedTuple):
    """What a pass may know beside the program."""

    chooser: Chooser
    log: list[Lowering]
    observer: Observer | None = None
    register_bits: int = 0
    """The width of a SIMD register, for the passes that fill them."""

    @property
    def is_gpu(self) -> bool:
        return self.chooser.settings.machine.threads is not None

    @property
    def has_mask_registers(self) -> bool:
        return "mask_registers" in self.chooser.settings.features


class Pass(NamedTuple):
    name: str
    summary: str
    run: Callable[[Program, Context], Program]
    needs: tuple[Property, ...] = ()
    leaves: tuple[Property, ...] = ()


def run_passes(passes: Sequence[Pass], program: Program, context: Context, earlier: Iterable[Pass] = ()) -> Program:
    """`earlier` are the passes that the program has been through."""
    properties = [each for done in earlier for each in done.leaves]
    for current in passes:
        assert set(current.needs) <= set(properties), f"`{current.name}` comes before a pass that it needs"
        before, program = program, current.run(program, context)
        properties += current.leaves
        if os.environ.get("INTRINC_VERIFY") and (program is not before or current.leaves):
            _verify_after(current, program, context, properties)
        if context.observer:
            context.observer(current.name, program)
    return program


def _verify_after(done: Pass, program: Program, context: Context, properties: list[Property]) -> None:
    from intrinc.ir.verifier import MalformedIR, verify

    try:
        verify(program, context.chooser.ops, properties)
    except MalformedIR as error:
        error.add_note(f"after the pass `{done.name}`")
        raise
