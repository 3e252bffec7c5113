"""The schedule for GPUs: each kernel becomes a list of launches, and a plan from which a host can make them."""

from __future__ import annotations

import copy
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from intrinc.ir.layout import Names
from intrinc.ir.nodes import Block, Buffer, Kernel, Stage
from intrinc.ir.printer import print_dimension
from intrinc.ir.value import Value
from intrinc.ir.walks import referenced
from intrinc.machine import ThreadModel
from intrinc.schedule import pipeline
from intrinc.schedule.grid import for_the_host
from intrinc.schedule.remarks import describe_remarks
from intrinc.schedule.scratch import SCRATCH
from intrinc.schedule.simd import run_schedule
from intrinc.schedule.stages import repeated_with
from intrinc.schedule.threads import STATUS
from intrinc.target import Job


class Repetition(NamedTuple):
    """Of a launch and those that follow it."""

    launches: int
    times: str
    """A good number, as an expression of the sizes and the integer scalars. Any other is right too."""


@dataclass(frozen=True)
class Launch:
    entry: str
    body: Block
    block: int
    groups: Value
    """A good grid size, as an expression of the sizes. Any other is right too."""
    grid: str
    """The same as text."""
    work: str
    repeat: Repetition | None = None


@dataclass(frozen=True)
class GpuKernel:
    kernel: Kernel
    launches: tuple[Launch, ...]
    machine: ThreadModel

    @property
    def scratch_bytes(self) -> int:
        return self.kernel.scratch_words * SCRATCH.type.bytes

    @property
    def params(self) -> tuple[Buffer | Value, ...]:
        """What every launch takes."""
        params = (*self.kernel.params, *self.kernel.sizes, STATUS)
        return (*params, SCRATCH) if self.scratch_bytes else params

    @property
    def buffers(self) -> list[Buffer]:
        return [param for param in self.params if isinstance(param, Buffer)]

    @property
    def scalars(self) -> list[Value]:
        """The scalar parameters, and then the sizes."""
        return [param for param in self.params if isinstance(param, Value)]

    def argument(self, param: Buffer | Value) -> dict[str, Any]:
        if isinstance(param, Buffer):
            kind = param.name if param.access == "runtime" else param.access
        else:
            kind = "size" if param in set(self.kernel.sizes) else "scalar"
        return {"name": param.name, "kind": kind, "type": param.type.name}

    def plan(self, arguments: list[dict[str, Any]]) -> dict[str, Any]:
        """The launch plan, as the report gives it. `arguments` is the target's layout of `params`."""
        launches = [
            {"entry": each.entry, "arguments": arguments, "block": each.block, "grid": each.grid, "work": each.work}
            | ({"repeat": each.repeat._asdict()} if each.repeat else {})
            for each in self.launches
        ]
        may_alias = [pair for pair, as_is in self.kernel.in_place.items() if as_is]
        return {
            "schedule": ", then ".join(launch.work for launch in self.launches),
            "remarks": describe_remarks(self.kernel),
            "launches": launches,
            "scratch_bytes": self.scratch_bytes,
            "can_fail": any(fault.kind != "size" for fault in self.kernel.faults),
            "may_alias": [{"output": pair.output.name, "input": pair.input.name} for pair in may_alias],
        }


def schedule_gpu(job: Job, spell: Callable[[str], str], most_lanes: int = 1) -> list[GpuKernel]:
    """`spell` turns a kernel's name into an entry's.

    A machine with no `threads` is taken to be the commonest kind, moving at most `most_lanes` elements in one access.
    """
    machine = job.settings.machine.threads
    if machine is None:
        machine = ThreadModel(group_size=256, subgroup_size=32, access_bytes=16, access_elements=most_lanes)
        job = _with_threads(job, machine)
    _check_description(machine)
    kernels = run_schedule(pipeline.GPU, job).kernels
    functions = referenced(*(kernel.body for kernel in kernels)).functions
    entries = Names([function.name for function in functions if function.result is None], spell)
    # Each kernel's first entry has first claim to its name.
    for kernel in kernels:
        entries.of((kernel, 0), kernel.name)

    def launch(kernel: Kernel, position: int) -> Launch:
        stage = kernel.body[position]
        assert isinstance(stage, Stage) and stage.grid
        block, groups, description = stage.grid
        entry = entries.of((kernel, position), kernel.name)
        return Launch(entry, stage.body, block, groups, formula(groups), description, repetition(kernel, stage))

    def formula(value: Value) -> str:
        return print_dimension(for_the_host(value), job.chooser.ops)

    def repetition(kernel: Kernel, stage: Stage) -> Repetition | None:
        if stage.repeats is None:
            return None
        together = repeated_with(stage, kernel)
        return Repetition(len(together), formula(stage.repeats)) if stage is together[0] else None

    return [
        GpuKernel(kernel, tuple(launch(kernel, position) for position in range(len(kernel.body))), machine)
        for kernel in kernels
    ]


def _check_description(machine: ThreadModel) -> None:
    """Threads find their partners by xor, so any other sizes would give wrong sums."""
    subgroup_size = machine.subgroup_size or 1
    sizes = (machine.group_size, subgroup_size, machine.access_bytes or 1, machine.access_elements)
    if any(size < 1 or size.bit_count() != 1 for size in sizes) or subgroup_size > machine.group_size:
        raise ValueError(f"each size must be a power of two, and a subgroup must fit in a group: {machine}")


def _with_threads(job: Job, threads: ThreadModel) -> Job:
    chooser = copy.copy(job.chooser)
    chooser.settings = replace(job.settings, machine=job.settings.machine._replace(threads=threads))
    return replace(job, chooser=chooser)
