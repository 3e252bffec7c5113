"""The two functions that each kernel has on a CPU: one that threads call a stage at a time, and C's, which calls that.

So a file and the JIT hold the same code.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from intrinc.llvm.writer import EntryPoint, Writer
from intrinc.schedule.cores import WHOLE
from intrinc.schedule.simd import SimdKernel


def staged_symbol(symbol: str) -> str:
    """No C name has a dot, so it is free."""
    return f"{symbol}.staged"


def write_module(writer: Writer, scheduled: Sequence[SimdKernel], symbols: Mapping[str, str]) -> str:
    entries, c_entries = [], []
    for each in scheduled:
        kernel, symbol = each.kernel, symbols[each.kernel.name]
        may_alias = frozenset(buffer for pair in kernel.in_place for buffer in pair)
        params = (*kernel.params, *kernel.sizes)
        entries.append(EntryPoint(staged_symbol(symbol), params, kernel.body, kernel.faults, may_alias))
        c_entries.append(
            _c_entry(writer.parameter_list((*each.source.params, *each.source.sizes), may_alias), each, symbol)
        )
    return "\n".join([writer.module(entries), *c_entries, ""])


def _c_entry(params: str, scheduled: SimdKernel, symbol: str) -> str:
    on_one_thread = f"ptr %wanted, ptr %scratch, i64 {WHOLE}, i64 0, i64 1"
    arguments = f"{params}, {on_one_thread}" if params else on_one_thread
    return f"""define i32 @"{symbol}"({params}) #0 {{
  %wanted = alloca i64
  %scratch = alloca [{scheduled.kernel.scratch_words} x i64]
  %status = call i32 @"{staged_symbol(symbol)}"({arguments}) alwaysinline
  ret i32 %status
}}"""
