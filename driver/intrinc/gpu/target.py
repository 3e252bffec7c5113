"""A target for any GPU."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from intrinc.artifact.artifact import Artifact, Output
from intrinc.gpu.heading import heading
from intrinc.ir.layout import ascii_identifier
from intrinc.schedule.gpu import GpuKernel, schedule_gpu
from intrinc.target import Entry, Job, Target

if TYPE_CHECKING:
    from intrinc.gpu.device import Device
    from intrinc.runtime.platform import Platform


class GpuTarget(Target):
    """The GPU schedule, launch plans in the report and at the top of the output, and launching by those plans.

    A subclass gives `write`, and a `machine` that has `threads`. To run kernels, it gives `run_format` and `device`.
    """

    @abstractmethod
    def write(self, job: Job, kernels: Sequence[GpuKernel], format: str) -> Output:
        """The code as text, with an entry for each launch. `emit` adds the plans."""

    def device(self, artifact: Artifact, options: Mapping[str, Any]) -> Device:
        """Load the code onto whatever will run it."""
        raise NotImplementedError

    def platform(self) -> Platform | None:
        """For a target that takes other libraries' arrays where they are, on the GPU."""
        return None

    def entry_name(self, name: str) -> str:
        """A kernel's name, as the output's language allows it."""
        return ascii_identifier(name)

    def argument_layout(self, kernel: GpuKernel) -> list[dict[str, Any]]:
        """The plan's `arguments`. Each may also have a `buffer` slot, and scalars that share one, an `offset`."""
        return [kernel.argument(param) for param in kernel.params]

    def comment_marker(self, format: str) -> str:
        return "//"

    def emit(self, job: Job, format: str) -> Output:
        kernels = schedule_gpu(job, self.entry_name)
        plans = {each.kernel.name: each.plan(self.argument_layout(each)) for each in kernels}
        code, marker = self.write(job, kernels, format), self.comment_marker(format)
        comment = [f"{marker} {line}".rstrip() for line in heading(job.settings.arch, kernels, plans)]
        return replace(code, content="\n".join([*comment, "", str(code.content)]), kernels=plans)

    def link(self, artifact: Artifact, options: Mapping[str, Any]) -> Mapping[str, Entry]:
        from intrinc.gpu.launcher import Launcher

        device, plans = self.device(artifact, options), artifact.output.kernels
        return {signature.name: Launcher(signature, plans[signature.name], device) for signature in artifact.signatures}
