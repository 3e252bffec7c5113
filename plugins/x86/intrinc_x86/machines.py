"""The x86-64 microarchitecture levels, and this machine."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from intrinc.api import Error

_V2 = ("cx16", "sahf", "popcnt", "sse3", "sse4.1", "sse4.2", "ssse3")
_V3 = (*_V2, "avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe")
_AVX512 = ("avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl")
LEVELS = {"x86-64": (), "x86-64-v2": _V2, "x86-64-v3": _V3, "x86-64-v4": (*_V3, *_AVX512)}


class Cpu(NamedTuple):
    name: str
    extensions: frozenset[str]
    llvm_features: str = ""

    @property
    def register_bits(self) -> int:
        return 512 if self.extensions.issuperset(_AVX512) else 256 if "avx2" in self.extensions else 128

    @property
    def features(self) -> frozenset[str]:
        """What rules may ask for, by the names in docs/plugins.md."""
        by_width = {128: (), 256: ("lookup8",), 512: ("lookup8", "lookup16", "scale", "mask_registers", "avx512")}
        return self.extensions.union(by_width[self.register_bits], ["gather", "rows", "multiply_in_u64"])


EXTENSIONS = (*LEVELS["x86-64-v4"], "avx512bf16")
"""Those that can follow a level, as in `x86-64-v2+avx+avx2+fma`."""


@cache
def cpu(arch: str) -> Cpu:
    if arch != "native":
        level, *extra = arch.split("+")
        return Cpu(level, frozenset([*LEVELS[level], *extra]), ",".join(f"+{each}" for each in extra))
    from intrinc.api.backend import host

    triple, name, features = host()
    if not triple.startswith("x86_64"):
        raise Error(
            "cannot-run", f"this machine is not x86-64 but {triple}", help="name an arch, and compile to a file"
        )
    return Cpu(name, frozenset(each[1:] for each in features.split(",") if each[0] == "+"), features)
