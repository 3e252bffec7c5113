"""64-bit Arm: NEON, as object files or run in this process."""

import platform
from collections.abc import Iterable, Mapping

from intrinc.api import Entry, Error, Job, Machine, Rule, Rules, Target, f16, f32, f64, hookimpl
from intrinc.api.cpu import CpuTarget
from intrinc.api.llvm import BackEnd, add_llvm_basics, half_conversion, intrinsic
from intrinc_arm64.writer import Arm64Writer

INTRINC_API = 1

# What the machine does in one instruction. The math and bf16 plugins build every other intrinsic from these.
rules = Rules(target="arm64")
add_llvm_basics(rules)
for name, instruction, llvm_name in [
    ("fma", "fmla", "fma"),
    ("floor", "frintm", "floor"),
    ("ceil", "frintp", "ceil"),
    ("trunc", "frintz", "trunc"),
    ("round", "frinta", "round"),
    ("rint", "frintn", "roundeven"),
]:
    rules.add(name, (f32, f64), instruction, 1, code=intrinsic(f"llvm.{llvm_name}"))
rules.add("convert", f16, "fcvtl", 1, code=half_conversion("half"), when=lambda call: call.result is f32)
rules.add("convert", f32, "fcvtn", 1, code=half_conversion("half"), when=lambda call: call.result is f16)


class Arm64(CpuTarget):
    name = "arm64"
    summary = "64-bit Arm with NEON"
    arches = ("armv8-a",)
    emulations = (True,)

    def machine(self, arch: str | None, to_run: bool) -> Machine:
        if arch and arch not in self.arches:
            raise self.unknown_arch(arch)
        return Machine("armv8-a", frozenset(["fma"]))

    def back_end(self, job: Job) -> BackEnd:
        return BackEnd("aarch64-unknown-linux-gnu", "generic", "+neon", intrinsics="aarch64", register_bits=128)

    def writer(self, job: Job) -> Arm64Writer:
        return Arm64Writer()

    def check_can_run(self, job: Job) -> None:
        if platform.machine().lower() not in ("aarch64", "arm64"):
            advice = "`--emulate`, or `emulate=True`, runs the code under qemu-user"
            raise Error("cannot-run", f"this machine is not 64-bit Arm but {platform.machine()}", help=advice)

    def load(self, job: Job) -> Mapping[str, Entry]:
        if not job.options.get("emulate"):
            return super().load(job)
        from intrinc_arm64.qemu import Program

        return Program(job, self.emit(job, "obj")).entries()


@hookimpl
def intrinc_rules() -> Iterable[Rule]:
    return rules


@hookimpl
def intrinc_targets() -> Iterable[Target]:
    return [Arm64()]
