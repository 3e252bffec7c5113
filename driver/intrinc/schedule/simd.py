"""The schedule for CPUs: the kernel's stages, in vector code that one thread or several can run."""

from __future__ import annotations

from dataclasses import dataclass

from intrinc.ir.nodes import Kernel, Program
from intrinc.passes.manager import Context, Pass, run_passes
from intrinc.schedule import pipeline
from intrinc.schedule.cores import Sharing, sharing_of
from intrinc.target import Job


@dataclass(frozen=True)
class SimdKernel:
    source: Kernel
    kernel: Kernel
    """As scheduled."""
    sharing: Sharing | None
    """How threads share the work. With it, the kernel takes the further arguments that `cores.py` describes."""

    @property
    def summary(self) -> str:
        steps = sorted({each.lanes for each in self.kernel.remarks if each.lanes})
        return f"SIMD, {' and '.join(map(str, steps))} lanes" if steps else "serial: no loop takes lanes"


def run_schedule(passes: tuple[Pass, ...], job: Job, register_bits: int = 0) -> Program:
    context = Context(job.chooser, [], job.observer, register_bits)
    return run_passes(passes, job.unscheduled, context, earlier=pipeline.COMMON)


def schedule_simd(job: Job, register_bits: int) -> list[SimdKernel]:
    scheduled = run_schedule(pipeline.SIMD, job, register_bits).kernels
    return [SimdKernel(source, each, sharing_of(each)) for source, each in zip(job.kernels, scheduled, strict=True)]


def schedule_serial(job: Job) -> list[SimdKernel]:
    """One element after another: each access has one index, loops count upwards, and reductions have become loops."""
    scheduled = run_schedule(pipeline.SCALAR, job).kernels
    return [SimdKernel(source, each, None) for source, each in zip(job.kernels, scheduled, strict=True)]
