"""What a plugin needs to contribute operations, rules and targets.

Targets build on the modules inside this one, which docs/plugins.md lists.
"""

from intrinc.artifact.artifact import Artifact, Output
from intrinc.errors import Error
from intrinc.ir.ops import BUILTIN_OPS, Estimate, Op, Signature, uniform
from intrinc.ir.types import (
    EVERY_FORMAT,
    FLOATS,
    INTEGERS,
    NUMBERS,
    SIGNED,
    TYPES,
    UNSIGNED,
    Number,
    StorageFormat,
    Type,
    bf16,
    boolean,
    f16,
    f32,
    f64,
    i8,
    i16,
    i32,
    i64,
    u8,
    u16,
    u32,
    u64,
)
from intrinc.ir.value import Operand, Value, const
from intrinc.llvm.symbols import Symbol, find_overload, overloaded_name
from intrinc.lowering.basics import add_basics, divisor_is_positive
from intrinc.lowering.formula import call_extern, iterate, lookup, op, outlined, rarely, select, shared
from intrinc.lowering.rule import Call, Rule, Rules, Via
from intrinc.machine import Machine, ThreadModel
from intrinc.registry import Registry, hookimpl, installed_plugins
from intrinc.target import Entry, Job, Target

__all__ = [
    "BUILTIN_OPS", "EVERY_FORMAT", "FLOATS", "INTEGERS", "NUMBERS", "SIGNED", "TYPES", "UNSIGNED",
    "Artifact", "Call", "Entry", "Error", "Estimate", "Job", "Machine", "Number", "Op", "Operand", "Output",
    "Registry", "Rule", "Rules", "Signature", "StorageFormat", "Symbol", "Target", "ThreadModel", "Type", "Value",
    "Via", "add_basics", "bf16", "boolean", "call_extern", "const", "divisor_is_positive", "f16", "f32", "f64",
    "find_overload", "hookimpl", "i8", "i16", "i32", "i64", "installed_plugins", "iterate", "lookup", "op", "outlined",
    "overloaded_name", "rarely", "select", "shared", "u8", "u16", "u32", "u64", "uniform",
]  # fmt: skip
