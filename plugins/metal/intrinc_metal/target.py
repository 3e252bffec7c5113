"""The Metal target."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from intrinc.api import TYPES, Entry, Error, Job, Machine, Output, Target, ThreadModel, f64
from intrinc.api.codegen import plan_comment, schedule_gpu
from intrinc_metal.expressions import identifier
from intrinc_metal.writer import argument_layout, write_source

_THREADS = ThreadModel(group_size=256, subgroup_size=32, access_bytes=16, access_elements=4)
_NOT_IN_METAL = ("erf", "erfc", "expm1", "log1p", "cbrt", "hypot", "remainder")
_NOTE = "Metal may flush subnormals to zero, and the bounds assume that it rounds to nearest"


class Metal(Target):
    name = "metal"
    summary = "Metal Shading Language for Apple GPUs"
    arches = ("metal3.0", "metal3.1", "metal3.2", "metal4.0")
    formats: ClassVar = {"msl": ".metal"}
    text_format = "msl"
    # `verify` adds all but the first to the one asked for, and its references keep subnormals.
    emulations = ("flush", True)
    types = tuple(type for type in TYPES.values() if type is not f64)

    def machine(self, arch: str | None, to_run: bool) -> Machine:
        arch = arch or "metal3.1"
        if arch not in self.arches:
            raise self.unknown_arch(arch)
        return Machine(arch, frozenset(["fma", "may_flush"]), _THREADS)

    def load(self, job: Job) -> Mapping[str, Entry]:
        if not job.options.get("emulate"):
            advice = "`--emulate`, or `emulate=True`, runs the source on the CPU; for a GPU, use your own host code"
            raise Error("cannot-run", "intrinc cannot launch Metal kernels on a GPU", help=advice)
        from intrinc_metal.emulator import Emulated, build

        kernels = schedule_gpu(job, identifier)
        library = build(write_source(kernels))
        flushes = job.options["emulate"] == "flush"
        return {each.kernel.name: Emulated(each, library, flushes) for each in kernels}

    def emit(self, job: Job, format: str) -> Output:
        kernels = schedule_gpu(job, identifier)
        plans = {kernel.kernel.name: kernel.plan(argument_layout(kernel)) for kernel in kernels}
        heading = [f"Made by intrinc for {job.settings.arch}.", *plan_comment(kernels, plans)]
        notes = [_NOTE]
        lacking = {each.step.op for each in job.log if each.step.op in _NOT_IN_METAL}
        notes += [f"Metal has no `{name}`, so the source carries its own" for name in sorted(lacking)]
        return Output(
            "".join(f"// {line}".rstrip() + "\n" for line in heading) + "\n" + write_source(kernels), plans, notes
        )
