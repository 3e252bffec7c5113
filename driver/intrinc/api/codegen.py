"""What a target needs to write code: the IR's nodes, the shared schedules, and help with names."""

from intrinc.ir.layout import Names, ascii_identifier
from intrinc.ir.nodes import (
    Assign,
    Barrier,
    Block,
    Buffer,
    Check,
    ExitIf,
    For,
    Function,
    If,
    Kernel,
    Loop,
    Node,
    Return,
    Store,
    Variable,
)
from intrinc.ir.printer import print_number
from intrinc.ir.walks import referenced, walk, written_arrays
from intrinc.schedule.gpu import schedule_gpu
from intrinc.schedule.simd import schedule_serial, schedule_simd

__all__ = [
    "Assign", "Barrier", "Block", "Buffer", "Check", "ExitIf", "For", "Function", "If", "Kernel", "Loop", "Names",
    "Node", "Return", "Store", "Variable",
    "ascii_identifier", "print_number", "referenced", "schedule_gpu", "schedule_serial", "schedule_simd", "walk",
    "written_arrays",
]  # fmt: skip
