"""What a target needs to write code: the IR's nodes, the shared schedules, and help with names."""

from intrinc.errors import printable
from intrinc.ir.layout import Names, ascii_identifier, inlined_values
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
    referenced,
    walk,
)
from intrinc.ir.printer import print_dimension, print_number
from intrinc.schedule.gpu import GpuKernel, Launch, plan_comment, schedule_gpu
from intrinc.schedule.simd import SimdKernel, schedule_serial, schedule_simd
from intrinc.schedule.threads import STATUS

__all__ = [
    "STATUS", "Assign", "Barrier", "Block", "Buffer", "Check", "ExitIf", "For", "Function", "GpuKernel", "If",
    "Kernel", "Launch", "Loop", "Names", "Node", "Return", "SimdKernel", "Store", "Variable",
    "ascii_identifier", "inlined_values", "plan_comment", "print_dimension", "print_number",
    "printable", "referenced", "schedule_gpu", "schedule_serial", "schedule_simd", "walk",
]  # fmt: skip
