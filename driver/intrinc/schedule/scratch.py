"""Scratch space: 64-bit words from the caller, through which stages pass values.

Word `k` holds the index that was out of range when a kernel stops with status `k`. The parts of a reduction come next,
and then whatever else one stage leaves for another.
"""

from __future__ import annotations

from intrinc.ir.nodes import Buffer, Check, Kernel, Store
from intrinc.ir.types import Type, boolean, i64, u64
from intrinc.ir.value import Operand, Value, const
from intrinc.lowering.formula import builder

SCRATCH = Buffer("scratch", u64, (), "runtime")


def words_for_faults(kernel: Kernel) -> int:
    statuses = [status for fault, status in kernel.faults.items() if fault.dimension]
    return max(statuses, default=-1) + 1


def store_word(word: Operand, value: Value) -> None:
    bits = value if value.type is boolean else value.view(value.type.unsigned)
    builder().add(Store(SCRATCH, (const(0, i64) + word,), bits.to(u64)))


def load_word(word: Operand, type: Type) -> Value:
    bits = builder().load(SCRATCH, const(0, i64) + word)
    return bits != 0 if type is boolean else bits.to(type.unsigned).view(type)


def leave_faulty_index(kernel: Kernel, check: Check, index: Value) -> None:
    """Each fault has its own word, so whichever thread's status survives, its word holds an index that failed there."""
    store_word(kernel.faults[check.fault], index)
