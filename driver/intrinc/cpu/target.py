"""A target for any CPU that LLVM has a back end for."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from intrinc.artifact.artifact import Artifact, Output
from intrinc.cpu.header import header, symbols
from intrinc.errors import Error
from intrinc.ir.walks import referenced
from intrinc.llvm.objects import is_mach_o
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
    run_format: ClassVar[str | None] = "jit"
    """The code of `obj`, in the kind of object file that this process can load."""
    options: ClassVar[Mapping[str, str]] = {"symbol_prefix": "Put this before the name of each exported kernel."}

    def writer(self, job: Job) -> Writer:
        return Writer()

    def emit(self, job: Job, format: str) -> Output:
        if format == "jit":
            self.check_can_run(job)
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
        compiled = self._compile(job, scheduled, named, in_process=format == "jit")
        if format == "jit":
            sharing = {each.kernel.name: each.sharing._asdict() for each in scheduled if each.sharing}
            return Output(compiled.object_code(), details, notes, externs, link_data=sharing)
        if format in ("asm", "llvm"):
            return Output(compiled.assembly() if format == "asm" else compiled.llvm_text(), details, notes, externs)
        code = compiled.object_code()
        return Output(code if format == "obj" else self.from_object(code, format, externs), details, notes, externs)

    def from_object(self, object_code: bytes, format: str, externs: Sequence[str]) -> bytes:
        if format != "so":
            return super().from_object(object_code, format, externs)
        return _link(object_code, _flags_for_externs(object_code) if externs else [])

    def link(self, artifact: Artifact, options: Mapping[str, Any]) -> Mapping[str, Entry]:
        from intrinc.cpu.entries import staged_symbol
        from intrinc.llvm.backend import load_object
        from intrinc.runtime.native import NativeFunction
        from intrinc.schedule.cores import Sharing

        output = artifact.output
        assert isinstance(output.content, bytes)
        staged = {name: staged_symbol(details["symbol"]) for name, details in output.kernels.items()}
        library = load_object(output.content, list(staged.values()))
        entries = {}
        for signature in artifact.signatures:
            sharing, address = Sharing(**output.link_data[signature.name]), library[staged[signature.name]]
            entries[signature.name] = NativeFunction(signature, sharing, address, library, options.get("threads"))
        return entries

    def _compile(
        self, job: Job, scheduled: Sequence[SimdKernel], named: Mapping[str, str], in_process: bool
    ) -> Compiled:
        from intrinc.cpu.entries import staged_symbol, write_module
        from intrinc.llvm.backend import Compiled, host

        back_end, text = self.back_end(job), write_module(self.writer(job), scheduled, named)
        triple = host()[0] if in_process else back_end.triple
        return Compiled(text, triple, back_end.cpu, back_end.features, map(staged_symbol, named.values()))


def _details(scheduled: SimdKernel, symbol: str) -> dict[str, object]:
    return {"symbol": symbol, "schedule": scheduled.summary, "remarks": describe_remarks(scheduled.kernel)}


def _flags_for_externs(object_code: bytes) -> list[str]:
    """Apple's linker refuses to leave a symbol for the loader to find, unless it is told to."""
    return ["-lm", "-Wl,-undefined,dynamic_lookup"] if is_mach_o(object_code) else ["-lm"]


def _link(object_code: bytes, flags: list[str]) -> bytes:
    import subprocess
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernels.o").write_bytes(object_code)
        command = [os.environ.get("CC", "cc"), "-shared", "-o", "kernels.so", "kernels.o", *flags]
        try:
            subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
        except (OSError, subprocess.CalledProcessError) as error:
            advice = "`--emit so` needs a C compiler for the target to link with: install one, or name it in CC"
            raise Error("tool", f"cannot link: {getattr(error, 'stderr', error)}", help=advice) from None
        return Path(folder, "kernels.so").read_bytes()
