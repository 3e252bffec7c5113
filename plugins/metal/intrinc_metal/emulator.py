"""Runs Metal source on the CPU: the host's C++ compiler builds it against a stand-in for Metal's library."""

from __future__ import annotations

import ctypes
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from intrinc.api import Error, Value
from intrinc.api.codegen import GpuKernel
from intrinc.api.running import argument_bytes, planned_grid
from intrinc_metal.writer import argument_layout

_STAND_IN = Path(__file__).parent / "stand_in"
_FLAGS = "-std=c++17 -O1 -shared -fPIC -fsigned-char -ffp-contract=off -Wno-attributes"
_FLAGS += " -Wno-unknown-pragmas -Werror=double-promotion"
_FLAGS += " -U_FORTIFY_SOURCE"  # It would refuse a jump from one thread's stack to another's.
_INPUTS = {
    "thread_position_in_threadgroup": "at.thread",
    "threads_per_threadgroup": "at.threads",
    "threadgroup_position_in_grid": "at.group",
    "threadgroups_per_grid": "at.groups",
    "threads_per_simdgroup": "emulation::simd_width",
}
_RUNNER = """#include "float_mode.h"
#include "runner.h"
#include <metal_stdlib>
// In a namespace, a kernel can have the name of something in the C library.
namespace source {
// It still cannot have the name of one of Metal's namespaces.
namespace metal = ::metal;
namespace simd {}
#include "kernels.metal"
}
struct Bound {
    void *address;
    template <class T> operator T *() const { return static_cast<T *>(address); }
};
"""
_LAUNCHER = """extern "C" int launch_{name}(void **buffers, unsigned groups, unsigned threads, int flushes) {{
    emulation::FloatMode mode(flushes);
    auto body = [](void **buffers, emulation::Position at) {{ source::{name}({arguments}); }};
    return emulation::launch(body, {synchronises}, buffers, groups, threads);
}}
"""


def _launcher(name: str, params: str, body: str) -> str:
    """Binds each argument as its attribute in the source says."""
    arguments = []
    for declaration, attribute, slot in re.findall(r"([^,]+)\[\[(\w+)(?:\((\d+)\))?\]\]", params):
        struct = re.search(r"constant (\w+) &", declaration)
        pointer = f"*static_cast<source::{struct[1]} *>(buffers[{slot}])" if struct else f"Bound{{buffers[{slot}]}}"
        arguments.append(pointer if slot else _INPUTS[attribute])
    synchronises = str(bool(re.search(r"metal::(simd|threadgroup_barrier)", body))).lower()
    return _LAUNCHER.format(name=name, arguments=", ".join(arguments), synchronises=synchronises)


def build(source: str) -> ctypes.CDLL:
    """A library with a `launch_NAME` for each kernel. The compiler is named by CXX, and CXXFLAGS is passed on."""
    kernels = re.findall(r"^kernel void (\w+)\((.*?)\) \{$(.*?)^\}", source, re.DOTALL | re.MULTILINE)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernels.metal").write_text(source)
        Path(folder, "runner.cpp").write_text(_RUNNER + "".join(_launcher(*kernel) for kernel in kernels))
        compiler = shlex.split(f"{os.environ.get('CXX', 'c++')} {_FLAGS} {os.environ.get('CXXFLAGS', '')}")
        try:
            command = [*compiler, "-I", str(_STAND_IN), "runner.cpp", "-o", "kernels.so"]
            subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
            return ctypes.CDLL(str(Path(folder, "kernels.so")))
        except subprocess.CalledProcessError as error:
            raise Error("emulator", f"the Metal source does not compile as C++:\n{error.stderr[:4000]}") from None
        except OSError as error:
            advice = "it needs a C++ compiler with `_Float16`, such as g++ 12 or clang 15; name it in CXX"
            raise Error("tool", f"cannot emulate Metal: {error}", help=advice) from None


class Emulated:
    def __init__(self, kernel: GpuKernel, library: ctypes.CDLL, flushes: bool) -> None:
        self.kernel, self.library, self.flushes = kernel, library, flushes

    def __call__(self, arguments: Sequence[Any], stream: int | None) -> int:
        kernel, status = self.kernel, np.zeros(1, np.int32)
        scratch, scalars = (
            np.full(kernel.scratch_bytes // 8, 0xCDCDCDCDCDCDCDCD, np.uint64),
            np.zeros(len(arguments), np.uint64),
        )
        everything: list[Any] = [*arguments, status, scratch]
        slots = {}
        for param, place, given in zip(kernel.params, argument_layout(kernel), everything, strict=False):
            if isinstance(param, Value):
                scalars.view(np.uint8)[place["offset"] :][: param.type.bytes] = list(argument_bytes(given, param.type))
            slots[place["buffer"]] = (scalars if isinstance(param, Value) else given).ctypes.data
        buffers = (ctypes.c_void_p * len(slots))(*(slots[slot] for slot in range(len(slots))))
        for launch in kernel.launches:
            grid = planned_grid(kernel, launch, arguments)
            if self.library[f"launch_{launch.entry}"](buffers, grid, launch.block, self.flushes):
                raise Error("emulator", f"the threads of `{launch.entry}` did not all reach the same barrier")
        return int(status[0])
