"""Calls machine code in this process, on several threads where that pays."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from intrinc.artifact.describe import signature_of
from intrinc.artifact.signature import KernelSignature, Parameter
from intrinc.artifact.status import IndexFault
from intrinc.errors import Error
from intrinc.ir.types import f32, f64
from intrinc.runtime.trampoline import make_trampoline
from intrinc.runtime.workers import run_in_parts
from intrinc.schedule.cores import WHOLE, Sharing
from intrinc.schedule.simd import SimdKernel

_MOST_THREADS = 1024
# wanted, scratch, stage, part and parts
_SHARING_TYPES = (ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)


class NativeFunction:
    """An `Entry` for a function with the C signature of a kernel. `owner` keeps its code alive.

    With `sharing`, it takes the further arguments that `schedule.cores` describes. A fault that has an extent then
    leaves its index in word `status` of the scratch array.
    """

    def __init__(
        self, signature: KernelSignature, sharing: Sharing | None, address: int, owner: object, threads: int | None
    ) -> None:
        if threads is None:
            threads = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        if not isinstance(threads, int) or threads < 1:
            raise Error("option", f"`threads` must be a positive integer, not {threads!r}")
        self._signature, self._sharing, self._address, self._owner = signature, sharing, address, owner
        self._threads = min(threads, _MOST_THREADS)
        types = [_c_type(param) for param in signature.arguments]
        self._scratch_words = 0
        if sharing is not None:
            types += _SHARING_TYPES
            self._scratch_words = max(sharing.scratch_bytes // 8, 1 + len(signature.faults))
        self._function = ctypes.CFUNCTYPE(ctypes.c_int32, *types)(address)
        self._converters = [_converter(param) for param in signature.arguments]

    @property
    def native(self) -> NativeFunction:
        """An entry that has this can be given any address, so it can use views and serve a ufunc."""
        return self

    @property
    def address(self) -> int:
        return self._address

    @property
    def scratch_words(self) -> int:
        return self._scratch_words

    def with_signature(self, signature: KernelSignature) -> NativeFunction:
        """The same code, for arguments that C passes in the same way."""
        return NativeFunction(signature, self._sharing, self._address, self._owner, self._threads)

    def trampoline(self, fallback: Callable[..., Any]) -> Callable[..., Any] | None:
        """A faster equivalent of `fallback`, which checks a call's arguments and runs this entry."""
        return make_trampoline(self._signature, self._address, self, self._scratch_words, self._threads, fallback)

    def __call__(self, arguments: Sequence[Any], stream: int | None) -> Any:
        """Gives the status, or an `IndexFault`."""
        values = [convert(argument) for convert, argument in zip(self._converters, arguments, strict=True)]
        if self._sharing is None:
            return int(self._function(*values))
        wanted, scratch = (ctypes.c_int64 * 1)(), (ctypes.c_int64 * self._scratch_words)()
        run = partial(self._run, arguments, [*values, wanted, scratch])
        status = run(WHOLE, 0, self._threads)
        if status == 0 and wanted[0] > 1:
            status = _run_legs(self._sharing, scratch[:], run)
        if status and self._signature.fault(status).extent is not None:
            return IndexFault(status, scratch[status])
        return status

    def _run(self, owners: object, values: Sequence[Any], stage: int, part: int, parts: int) -> int:
        """`values` has bare addresses. Any thread that is in here holds their `owners`, and the code through `self`."""
        return int(self._function(*values, stage, part, parts))


class NativeEntry(NativeFunction):
    """An `Entry` for a function with the C signature of a scheduled kernel. `owner` keeps its code alive."""

    def __init__(self, scheduled: SimdKernel, address: int, owner: object, threads: int | None) -> None:
        super().__init__(signature_of(scheduled.source), scheduled.sharing, address, owner, threads)


def _run_legs(sharing: Sharing, plan: Sequence[int], run: Callable[[int, int, int], int]) -> int:
    """Gives the first status that is not 0."""
    first_stage = 0
    for position, leg in enumerate(sharing.legs):
        word = sharing.first_word(position)
        times, threads = plan[word], plan[word + 1]
        for _ in range(times):
            for stage, is_divisible in enumerate(leg, first_stage):
                is_shared = is_divisible and threads > 1
                if status := run_in_parts(partial(run, stage), threads) if is_shared else run(stage, 0, 1):
                    return status
        first_stage += len(leg)
    return 0


def _c_type(param: Parameter) -> Any:
    if param.is_buffer:
        return ctypes.c_void_p
    integer = f"c_{'' if param.type.is_signed else 'u'}int{8 * param.type.bytes}"
    return {f32: ctypes.c_float, f64: ctypes.c_double}.get(param.type) or getattr(ctypes, integer)


def _converter(param: Parameter) -> Callable[[Any], Any]:
    """What makes an argument into one that `ctypes` takes as the `_c_type`."""
    if param.is_buffer:
        return lambda array: array.ctypes.data
    return float if param.type in (f32, f64) else param.type.to_bits
