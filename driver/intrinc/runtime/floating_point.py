"""Keeps the caller's floating-point mode, such as flushing to zero or rounding upward, out of intrinc's arithmetic."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# Python itself links the math library.
_C = ctypes.PyDLL(None)
# C's `FE_DFL_ENV`: the address of a constant on macOS, and -1 in glibc and musl.
_DEFAULT = ctypes.byref(ctypes.c_char.in_dll(_C, "_FE_DFL_ENV")) if sys.platform == "darwin" else ctypes.c_void_p(-1)
# Room for an `fenv_t`, which takes 32 bytes on x86-64 and less on Arm.
_Environment = ctypes.c_uint64 * 8


@contextmanager
def default_floating_point() -> Iterator[None]:
    """On this thread, round to nearest and keep subnormals. Then put back the caller's mode and exception flags."""
    callers = _Environment()
    _C.fegetenv(callers)
    try:
        _C.fesetenv(_DEFAULT)
        yield
    finally:
        _C.fesetenv(callers)
