"""The schedule for GPUs: each kernel becomes a list of launches, and a plan from which a host can make them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from intrinc.errors import printable
from intrinc.ir.layout import Names
from intrinc.ir.nodes import Block, Buffer, Kernel, Stage, referenced
from intrinc.ir.printer import print_dimension
from intrinc.ir.value import Value
from intrinc.machine import ThreadModel
from intrinc.schedule import pipeline
from intrinc.schedule.remarks import describe_remarks
from intrinc.schedule.scratch import SCRATCH
from intrinc.schedule.simd import run_schedule
from intrinc.schedule.threads import STATUS, WRONG_LAUNCH
from intrinc.target import Job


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
            for each in self.launches
        ]
        may_alias = [pair for pair, as_is in self.kernel.in_place.items() if as_is]
        return {
            "schedule": ", then ".join(launch.work for launch in self.launches),
            "remarks": describe_remarks(self.kernel),
            "launches": launches,
            "scratch_bytes": self.scratch_bytes,
            "may_alias": [{"output": pair.output.name, "input": pair.input.name} for pair in may_alias],
        }


def schedule_gpu(job: Job, spell: Callable[[str], str]) -> list[GpuKernel]:
    """`spell` turns a kernel's name into an entry's. The job's machine must have `threads`."""
    kernels, machine = run_schedule(pipeline.GPU, job).kernels, job.settings.machine.threads
    assert machine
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
        return Launch(entry, stage.body, block, groups, print_dimension(groups, job.chooser.ops), description)

    return [
        GpuKernel(kernel, tuple(launch(kernel, position) for position in range(len(kernel.body))), machine)
        for kernel in kernels
    ]


def plan_comment(kernels: list[GpuKernel], plans: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """The launch plans as lines of ASCII for the top of an output file."""
    lines = ["Set the status word to 0, then make a kernel's launches in order. Any grid size is right."]
    for scheduled in kernels:
        lines += ["", *_describe(scheduled, plans[scheduled.kernel.name])]
    return [printable(line).encode("ascii", "backslashreplace").decode() for line in lines]


def _describe(scheduled: GpuKernel, plan: Mapping[str, Any]) -> list[str]:
    lines = [f"kernel {scheduled.kernel.name}"]
    for argument in plan["launches"][0]["arguments"]:
        place = "".join(f", {key} {argument[key]}" for key in ("buffer", "offset") if key in argument)
        lines.append(f"  argument {argument['name']}: {argument['kind']} {argument['type']}{place}")
    exceptions = "".join(f"; {pair['output']} may be {pair['input']}" for pair in plan["may_alias"])
    lines.append(f"  no output may overlap another buffer{exceptions}")
    if scheduled.scratch_bytes:
        lines.append(f"  scratch: {scheduled.scratch_bytes} bytes")
    lines += [f"  launch {each.entry}: block {each.block}, grid {each.grid}" for each in scheduled.launches]
    wrong_launch = f"  status {WRONG_LAUNCH}: the block size is not the planned one"
    subgroup_size = scheduled.machine.subgroup_size
    lines.append(f"{wrong_launch}, or a warp is not {subgroup_size} threads" if subgroup_size else wrong_launch)
    for fault, status in scheduled.kernel.faults.items():
        place = f"line {fault.span.line}: " if fault.span else ""
        lines.append(f"  status {status}: {place}{fault.message}.")
    return lines
