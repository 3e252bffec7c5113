"""A target for any CPU that LLVM has a back end for."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from intrinc.artifact.artifact import Output
from intrinc.cpu.entries import staged_symbol, write_module
from intrinc.cpu.header import header, symbols
from intrinc.errors import Error
from intrinc.ir.nodes import referenced
from intrinc.llvm.target import LlvmTarget
from intrinc.llvm.writer import Writer
from intrinc.schedule.remarks import describe_remarks
from intrinc.schedule.simd import SimdKernel, schedule_simd
from intrinc.target import Entry, Job

if TYPE_CHECKING:
    from intrinc.llvm.backend import Compiled


class CpuTarget(LlvmTarget):
    """The SIMD schedule, objects, shared libraries, C headers, LLVM input, and a JIT with threads.

    A subclass gives `machine`, `back_end` and `check_can_run`.
    """

    formats: ClassVar[Mapping[str, str]] = {"obj": ".o", "asm": ".s", "llvm": ".ll", "so": ".so", "header": ".h"}
    text_format = "asm"
    options: ClassVar[Mapping[str, str]] = {"symbol_prefix": "Put this before the name of each exported kernel."}

    def writer(self, job: Job) -> Writer:
        return Writer()

    def emit(self, job: Job, format: str) -> Output:
        back_end, prefix = self.back_end(job), job.options.get("symbol_prefix", "")
        scheduled, named = schedule_simd(job, back_end.register_bits), symbols(job.kernels, prefix)
        details = {each.kernel.name: _details(each, named[each.kernel.name]) for each in scheduled}
        notes = [
            f"`{name}` is exported as `{symbol}`, since C cannot have that name"
            for name, symbol in named.items()
            if symbol != prefix + name
        ]
        if format == "header":
            return Output(header(job), details, notes)
        functions = referenced(*(each.kernel.body for each in scheduled)).functions
        externs = [function.name for function in functions if function.result is None]
        compiled = self._compile(job, scheduled, named, back_end.triple)
        if format in ("asm", "llvm"):
            return Output(compiled.assembly() if format == "asm" else compiled.llvm_text(), details, notes, externs)
        code = compiled.object_code()
        return Output(code if format == "obj" else self.from_object(code, format, externs), details, notes, externs)

    def from_object(self, object_code: bytes, format: str, externs: Sequence[str]) -> bytes:
        if format != "so":
            return super().from_object(object_code, format, externs)
        return _link(object_code, ["-lm"] if externs else [])

    def load(self, job: Job) -> Mapping[str, Entry]:
        from intrinc.llvm.backend import host
        from intrinc.runtime.native import NativeEntry

        self.check_can_run(job)
        scheduled = schedule_simd(job, self.back_end(job).register_bits)
        named = symbols(job.kernels, job.options.get("symbol_prefix", ""))
        library = self._compile(job, scheduled, named, host()[0]).load()
        threads = job.options.get("threads")
        return {
            each.kernel.name: NativeEntry(each, library[staged_symbol(named[each.kernel.name])], library, threads)
            for each in scheduled
        }

    def _compile(self, job: Job, scheduled: Sequence[SimdKernel], named: Mapping[str, str], triple: str) -> Compiled:
        from intrinc.llvm.backend import Compiled

        back_end, text = self.back_end(job), write_module(self.writer(job), scheduled, named)
        return Compiled(text, triple, back_end.cpu, back_end.features, map(staged_symbol, named.values()))


def _details(scheduled: SimdKernel, symbol: str) -> dict[str, object]:
    return {"symbol": symbol, "schedule": scheduled.summary, "remarks": describe_remarks(scheduled.kernel)}


def _link(object_code: bytes, libraries: list[str]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernels.o").write_bytes(object_code)
        command = [os.environ.get("CC", "cc"), "-shared", "-o", "kernels.so", "kernels.o", *libraries]
        try:
            subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
        except (OSError, subprocess.CalledProcessError) as error:
            advice = "`--emit so` needs a C compiler for the target to link with: install one, or name it in CC"
            raise Error("tool", f"cannot link: {getattr(error, 'stderr', error)}", help=advice) from None
        return Path(folder, "kernels.so").read_bytes()
