"""What the checking of one file shares: its top-level definitions, and the state of the current attempt."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, TypeAlias

from intrinc.errors import Diagnostic, Error, Source
from intrinc.frontend import limits
from intrinc.frontend.overflow import Magnitude
from intrinc.frontend.syntax import Survey, survey
from intrinc.frontend.untyped import Scalar
from intrinc.ir.builder import Builder
from intrinc.ir.nodes import Buffer, Function
from intrinc.ir.ops import Op
from intrinc.ir.types import Type

Meaning: TypeAlias = "Scalar | Buffer | tuple[Meaning, ...]"
"""What an expression can stand for."""


class StaysUntyped(NamedTuple):
    """A local that is only ever made of literals."""

    is_float: bool
    magnitude: Magnitude
    may_have_wrapped: bool

    def join(self, other: StaysUntyped) -> StaysUntyped:
        return StaysUntyped(
            is_float=self.is_float or other.is_float,
            magnitude=self.magnitude.join(other.magnitude),
            may_have_wrapped=self.may_have_wrapped or other.may_have_wrapped,
        )


class AlreadyReported(Exception):
    """Abandons a statement that depends on one that was wrong."""


class GaveUp(Exception):
    """Abandons the file: it has had enough errors, or taken too much work."""


@dataclass
class Context:
    source: Source
    ops: Mapping[str, Op]
    builder: Builder
    widest_float: Type
    """What holds an untyped float that varies as the kernel runs."""
    globals: dict[str, Meaning] = field(default_factory=dict)
    broken_globals: set[str] = field(default_factory=set)
    helpers: dict[str, ast.FunctionDef] = field(default_factory=dict)
    survey: Callable[[ast.stmt], Survey] = field(default_factory=lambda: cache(survey))
    called: set[str] = field(default_factory=set)
    externs: dict[str, Function] = field(default_factory=dict)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    inferred: dict[Hashable, Type | StaysUntyped] = field(default_factory=dict)
    """For each local that starts as a literal, what its later assignments showed it to be."""
    depth: int = 0
    restriction: str | None = None
    """Names the enclosing construct, if it is one that may not write to buffers."""
    expressions_read: int = 0

    def report(self, error: Error | AlreadyReported) -> None:
        self.diagnostics += getattr(error, "diagnostics", [])
        if len(self.diagnostics) >= limits.DIAGNOSTICS:
            raise GaveUp

    def count_expression(self) -> None:
        """Settling the types of locals reads a function again, and so does each further `for` of an `argmax`."""
        self.expressions_read += 1
        if self.expressions_read > limits.EXPRESSIONS_READ:
            raise GaveUp
