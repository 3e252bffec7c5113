"""Borrows PyTorch's OpenMP threads. They spin for a while after each operator, and would keep ours from the cores."""

from __future__ import annotations

import ctypes
import os
import sys
from collections.abc import Callable
from functools import cache
from typing import ClassVar

from intrinc.llvm.backend import load_object
from intrinc.runtime.compile_lock import compiling
from intrinc.runtime.pytorch import PLAIN_TENSOR_TYPES
from intrinc.runtime.trampoline import object_code

_GATE = "gate"
# libgomp ends the threads that a smaller team leaves over. So all are started, and those not wanted stop here.
_GATE_CODE = f"""
define void @{_GATE}(ptr %region) {{
  %left = atomicrmw sub ptr %region, i64 1 monotonic
  %is_wanted = icmp sgt i64 %left, 0
  br i1 %is_wanted, label %work, label %done
work:
  %field = getelementptr i64, ptr %region, i64 1
  %task = load ptr, ptr %field
  call void %task()
  br label %done
done:
  ret void
}}
"""
_Task = ctypes.CFUNCTYPE(None)
_FIRST_PROCESS = os.getpid()


class _Region(ctypes.Structure):
    _fields_: ClassVar = [("places", ctypes.c_int64), ("task", _Task)]


class Team:
    def __init__(self, library: ctypes.CDLL) -> None:
        # LLVM's and Intel's runtimes have GNU's entry point too.
        prototype = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.POINTER(_Region), ctypes.c_uint, ctypes.c_uint)
        self._parallel = prototype(("GOMP_parallel", library))
        with compiling():
            self._gate = load_object(object_code(_GATE_CODE, _GATE), [_GATE])

    @property
    def size(self) -> int:
        return int(sys.modules["torch"].get_num_threads())

    def run(self, task: Callable[[], None], copies: int) -> None:
        """The caller is one of the team. It returns when all have finished, and `task` must not raise."""
        self._parallel(self._gate[_GATE], _Region(copies, _Task(task)), self.size, 0)


def team_of_pytorch() -> Team | None:
    """If kernels are being given tensors, and PyTorch has several threads. A forked child has lost them."""
    if not PLAIN_TENSOR_TYPES or os.getpid() != _FIRST_PROCESS or sys.is_finalizing():
        return None
    team = _team()
    return team if team and team.size > 1 else None


@cache
def _team() -> Team | None:
    """A symbol is looked for in the libraries that this one needs too, so it is that of PyTorch's own runtime."""
    library = ctypes.CDLL(sys.modules["torch"]._C.__file__)
    return Team(library) if hasattr(library, "GOMP_parallel") else None
