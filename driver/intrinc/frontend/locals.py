"""The locals of one function: which are surely assigned, their types, and their values where those are known.

Every assignment writes a variable, but a read uses the assigned value directly until control flow makes it uncertain.
Pruning then leaves only the variables that really vary.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from intrinc.errors import Error, Span
from intrinc.frontend.context import AlreadyReported, Context, Meaning, StaysUntyped
from intrinc.frontend.overflow import grown_beyond_i64
from intrinc.frontend.syntax import Position
from intrinc.frontend.untyped import Literal, Running, Scalar, Untyped, coerce, describe, require_fit
from intrinc.ir.nodes import Assign, Buffer, Check, Node, Variable
from intrinc.ir.types import Type, boolean, i64, u64
from intrinc.ir.value import Value, const

_MOST_SOURCES_FOLLOWED = 32


class Cell(NamedTuple):
    variable: Variable
    untyped: StaysUntyped | None
    origin: Hashable
    is_exact: Variable | None = None
    """For an untyped integer that may outgrow i64: that it has not."""


@dataclass
class Scope:
    nodes: list[Node]
    end: Position | None
    """Where the block ends, if locals first assigned in it can be read after it."""
    parallel: bool
    cells: dict[str, Cell] = field(default_factory=dict)


class Locals:
    def __init__(self, context: Context, path: Hashable, last_mentions: Mapping[str, Position]) -> None:
        self.context = context
        self.path = path
        self.last_mentions = last_mentions
        self.scopes = [Scope(context.builder.nodes, None, False)]
        self.assigned: dict[str, Meaning | None] = {}
        """The names that are surely assigned. None means that the variable must be read."""
        self.mentioned: set[str] = set()
        self.broken: set[str] = set()
        self.copies: dict[Variable, list[Cell]] = {}
        """For an untyped local, the others that have been worked out from it."""

    @contextmanager
    def scope(self, end: Position | None = None, parallel: bool = False) -> Iterator[None]:
        self.scopes.append(Scope(self.context.builder.nodes, end, parallel))
        try:
            yield
        finally:
            self.scopes.pop()

    @contextmanager
    def hiding(self, name: str, value: Scalar) -> Iterator[None]:
        """For a generator's variable, which hides any local of that name for a while."""
        hidden = {name: self.assigned[name]} if name in self.assigned else {}
        self.assigned[name] = value
        try:
            yield
        finally:
            del self.assigned[name]
            self.assigned.update(hidden)

    def read(self, name: str, span: Span) -> Meaning | None:
        """The local's value, or None if the function has no such local."""
        if name in self.assigned:
            known = self.assigned[name]
            return self.read_cell(name, span) if known is None else known
        if name in self.broken:
            raise AlreadyReported
        if name in self.mentioned:
            advice = "assign it on every path first, for example before the branch or loop"
            raise Error("unassigned", f"`{name}` may not have been assigned here", span, advice)
        return None

    def read_cell(self, name: str, span: Span) -> Scalar:
        cell = next(scope.cells[name] for scope in reversed(self.scopes) if name in scope.cells)
        value = self.context.builder.read(cell.variable)
        if cell.untyped is None:
            return value
        advice = f"a local that varies and has no type is held in {value.type}: declare a type that holds the number"
        require_fit(cell.untyped.magnitude.literal, value.type, span, advice)
        check = Check(self.context.builder.read(cell.is_exact), grown_beyond_i64(span)) if cell.is_exact else None
        return Running(value, cell.untyped.magnitude, check)

    def forget(self, names: Iterable[str]) -> None:
        """Control flow may have changed these locals."""
        for name in names:
            if name in self.assigned and any(name in scope.cells for scope in self.scopes):
                self.assigned[name] = None
            else:
                self.assigned.pop(name, None)

    def drop(self, names: Iterable[str]) -> None:
        for name in names:
            self.assigned.pop(name, None)

    def define(self, name: str, meaning: Meaning, span: Span) -> None:
        """A new local that hides any other of that name, such as a parameter."""
        self.mentioned.add(name)
        if isinstance(meaning, Buffer | tuple):
            self.assigned[name] = meaning
        else:
            self._declare(self.scopes[-1], name, meaning, span)

    def define_loop_variable(self, name: str, scalar: Scalar, span: Span) -> None:
        self.mentioned.add(name)
        integer_holder = scalar.value.type if isinstance(scalar, Running) else i64
        self._declare(self.scopes[-1], name, scalar, span, integer_holder=integer_holder)

    def assign(self, name: str, meaning: Meaning, span: Span, declared: Type | None = None) -> None:
        self.mentioned.add(name)
        scope = self._scope_of(name, span)
        if isinstance(meaning, Buffer | tuple) or isinstance(self.assigned.get(name), Buffer):
            if scope is not None or isinstance(self.assigned.get(name), Buffer):
                advice = f"to write an element, index it: `{name}[i] = ...`" if scope is None else "use a new name"
                raise Error("type-mismatch", f"`{name}` cannot be assigned this", span, advice)
            self.assigned[name] = meaning
            return
        scalar = meaning if declared is None else coerce(self.context.builder, meaning, declared, span)
        if scope is None:
            self._declare(self._home(name), name, scalar, span)
            return
        cell = scope.cells[name]
        found = scalar.type if isinstance(scalar, Value) else _kind_of(scalar)
        if cell.untyped and (isinstance(found, Type) or cell.untyped.join(found) != cell.untyped):
            # This attempt is void: the function is read again, knowing more.
            self._infer(cell, found)
            self._declare(scope, name, scalar, span, cell.origin)
        elif isinstance(scalar, Value) and scalar.type is not cell.variable.type:
            type = cell.variable.type
            what = "an earlier `return` gives" if name.startswith("return") else f"`{name}` holds"
            message = f"{what} {type}, but this is {describe(scalar)}"
            raise Error("type-mismatch", message, span, f"convert it with `{type}(...)`")
        else:
            if cell.untyped and isinstance(scalar, Running):
                for source in _sources(scalar.value):
                    self.copies.setdefault(source, []).append(cell)
            for variable, value in self._hold(name, cell, scalar, span).items():
                self.context.builder.assign(variable, value)

    def _infer(self, cell: Cell, found: Type | StaysUntyped) -> None:
        """Its copies learn too, or a delay line would take one more reading for each of its locals."""
        pending = [cell]
        for each in pending:
            known = self.context.inferred.get(each.origin, each.untyped)
            if isinstance(known, StaysUntyped):
                self.context.inferred[each.origin] = found if isinstance(found, Type) else known.join(found)
            pending += self.copies.pop(each.variable, ())

    def _scope_of(self, name: str, span: Span) -> Scope | None:
        crosses_parallel = False
        for scope in reversed(self.scopes):
            if name in scope.cells:
                if crosses_parallel and name in self.assigned:
                    message = f"`{name}` belongs to the code around this parallel loop, so its iterations would race"
                    raise Error("race", message, span, "use `sum(... for ...)`, `atomic_add`, or a `range` loop")
                return None if crosses_parallel else scope
            crosses_parallel |= scope.parallel
        return None

    def _home(self, name: str) -> Scope:
        """The innermost scope that outlasts every use of the name."""
        last = self.last_mentions.get(name)
        if last is None:
            return self.scopes[0]
        return next(scope for scope in reversed(self.scopes) if scope.end is None or last <= scope.end)

    def _declare(
        self, scope: Scope, name: str, scalar: Scalar, span: Span, origin: Hashable = None, integer_holder: Type = i64
    ) -> None:
        origin = origin or (self.path, name, span)
        own = scalar.type if isinstance(scalar, Value) else _kind_of(scalar)
        inferred = own if isinstance(own, Type) else self.context.inferred.get(origin, own)
        if isinstance(inferred, Type):
            cell = Cell(Variable(name, inferred), None, origin)
        else:
            kind = inferred.join(own) if isinstance(own, StaysUntyped) else inferred
            is_exact = Variable(f"{name}_is_exact", boolean) if kind.may_have_wrapped else None
            cell = Cell(Variable(name, self._holder(kind, integer_holder)), kind, origin, is_exact)
        scope.cells[name] = cell
        for variable, value in self._hold(name, cell, scalar, span).items():
            if scope.nodes is self.context.builder.nodes:
                self.context.builder.add(Assign(variable, value, declares=True))
            else:
                scope.nodes.append(Assign(variable, const(0, value.type), declares=True))
                self.context.builder.assign(variable, value)

    def _holder(self, kind: StaysUntyped, integer_holder: Type) -> Type:
        if kind.is_float:
            return self.context.widest_float
        return u64 if i64.max < kind.magnitude.literal <= u64.max else integer_holder

    def _hold(self, name: str, cell: Cell, scalar: Scalar, span: Span) -> dict[Variable, Value]:
        """Note that the local now holds `scalar`, and give what to write to its variables."""
        if cell.untyped:
            self.assigned[name] = scalar
            return self._untyped_contents(cell, scalar, span)
        value = self.assigned[name] = coerce(self.context.builder, scalar, cell.variable.type, span)
        value.is_kept = True
        if value.name is None and value.op != "const" and not name.startswith("return"):
            value.name = name
        return {cell.variable: value}

    def _untyped_contents(self, cell: Cell, scalar: Scalar, span: Span) -> dict[Variable, Value]:
        type, is_exact = cell.variable.type, const(True, boolean)
        if isinstance(scalar, Running) and scalar.check and scalar.value.type is type:
            is_exact = scalar.check.condition
            scalar = replace(scalar, check=None)
        # A literal that is too large is no mistake unless the variable is read, and is refused there.
        if isinstance(scalar, Literal) and not (type is u64 and scalar.number < 0):
            value = const(scalar.number, type)
        else:
            value = coerce(self.context.builder, scalar, type, span)
        return {cell.variable: value, cell.is_exact: is_exact} if cell.is_exact else {cell.variable: value}

    def flag(self, name: str) -> Variable:
        """A new variable for the compiler's own use, false to begin with."""
        return self.context.builder.declare(name, const(False, boolean))


def _kind_of(scalar: Untyped) -> StaysUntyped:
    may_have_wrapped = isinstance(scalar, Running) and scalar.check is not None
    return StaysUntyped(scalar.is_float, scalar.magnitude.in_a_local(), may_have_wrapped)


def _sources(value: Value) -> set[Variable]:
    """Variables whose type an untyped value would take, if they had one."""
    pending = [value]
    for each in pending:
        if len(pending) < _MOST_SOURCES_FOLLOWED:
            pending += [arg for arg in each.args if arg.type is value.type]
    return {each.variable for each in pending if each.op == "read"}
