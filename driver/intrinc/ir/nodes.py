"""Statements, and the things that contain them.

Control flow is fully structured. The only jump is `ExitIf`, so a mask is all it takes to run any block in lanes.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal, NamedTuple

from intrinc.errors import Span
from intrinc.ir.types import Number, Type, f32, i32, u32
from intrinc.ir.value import Value

type Access = Literal["in", "out", "inout", "table", "shared", "local", "runtime"]
"""A `runtime` buffer is one that a schedule asks the caller for, such as scratch space."""

SIZE_LIMIT = 1 << 48
"""No size, and no buffer's element count, is larger. So index arithmetic on sizes is far from overflow."""

ATOMIC_TYPES = (i32, u32, f32)
"""What a `Store` can add to atomically, on every target."""
ATOMIC_UPDATES = {"atomic.add": "add", "atomic.min": "min", "atomic.max": "max"}
"""The values that update an element and give what it held, each with the operation that it applies."""
ATOMIC_FORMS = {f"atomic_{operation}": name for name, operation in ATOMIC_UPDATES.items()}
"""The same, by their names in the language."""
COMPARE_AND_SWAP = "atomic.swap"
RUNNING_SUM = "running.sum"
type RemarkKind = Literal["lanes", "threads", "gather", "scatter", "serial", "atomic", "version", "budget"]


@dataclass(frozen=True, eq=False)
class Buffer:
    """A row-major array. Its `shape` is expressions of the kernel's sizes, which belong to no block."""

    name: str
    type: Type
    shape: tuple[Value, ...]
    access: Access
    data: tuple[Number, ...] = ()
    span: Span | None = None

    @property
    def is_writable(self) -> bool:
        return self.access not in ("in", "table")

    @property
    def fixed_shape(self) -> tuple[int, ...]:
        """The shape of a table or of a local or shared array, which is constant."""
        return tuple(dimension.immediate for dimension in self.shape)

    @property
    def length(self) -> int:
        """The number of elements in an array of fixed shape."""
        return math.prod(self.fixed_shape)


@dataclass(frozen=True, eq=False)
class Variable:
    """A local that is assigned more than once."""

    name: str
    type: Type
    lanes: int = 1


class Fault(NamedTuple):
    """A way in which a kernel can fail as it runs."""

    message: str
    span: Span | None
    kind: Literal["assertion", "overflow", "size", "entry", "index"] = "assertion"
    """`size` and `entry` are checked once, before anything is written; the others each time that they are reached."""
    dimension: Dimension | None = None
    """What an index must be below."""


class Dimension(NamedTuple):
    buffer: Buffer
    axis: int

    @property
    def extent(self) -> Value:
        return self.buffer.shape[self.axis]


class Remark(NamedTuple):
    """What a pass decided about a loop or an access, and why, for the report."""

    kind: RemarkKind
    span: Span | None
    message: str
    lanes: int = 0


class Statement:
    @property
    def args(self) -> tuple[Value, ...]:
        """The values that this statement itself uses."""
        return ()

    @property
    def blocks(self) -> tuple[Block, ...]:
        return ()


type Node = Value | Statement
type Block = tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Assign(Statement):
    """With `declares`, the variable's scope starts here and ends with the block."""

    variable: Variable
    value: Value
    declares: bool = False

    @property
    def args(self) -> tuple[Value, ...]:
        return (self.value,)


@dataclass(frozen=True, eq=False)
class Declare(Statement):
    """Starts a local array, with `value` in every element. It lasts until the end of the block."""

    buffer: Buffer
    value: Value

    @property
    def args(self) -> tuple[Value, ...]:
        return (self.value,)


@dataclass(frozen=True, eq=False)
class Store(Statement):
    """Writes one element, or with `adds`, adds to it atomically. Only a schedule sets `mask`."""

    buffer: Buffer
    indices: tuple[Value, ...]
    value: Value
    adds: bool = False
    span: Span | None = None
    mask: Value | None = None

    @property
    def args(self) -> tuple[Value, ...]:
        return (*self.indices, self.value) if self.mask is None else (*self.indices, self.value, self.mask)


@dataclass(frozen=True, eq=False)
class If(Statement):
    condition: Value
    then: Block
    otherwise: Block = ()

    @property
    def args(self) -> tuple[Value, ...]:
        return (self.condition,)

    @property
    def blocks(self) -> tuple[Block, ...]:
        return self.then, self.otherwise


class Range(NamedTuple):
    """As Python's. The step is a constant other than 0, or else positive."""

    start: Value
    stop: Value
    step: Value

    @property
    def descends(self) -> bool:
        return (self.step.constant or 0) < 0

    @property
    def trip_count(self) -> int | None:
        """The number of iterations, if it is a constant."""
        start, stop, step = (bound.integer for bound in self)
        if start is None or stop is None or step is None:
            return None
        return max(0, -((start - stop) // step))


@dataclass(frozen=True, eq=False)
class For(Statement):
    """A counted loop. A parallel one starts at 0 and steps by 1.

    With `spread`, its neighbouring iterations go to neighbouring lanes or threads. The pass `assign` decides that.
    """

    index: Value
    range: Range
    body: Block
    parallel: bool = False
    spread: bool = False

    @property
    def args(self) -> tuple[Value, ...]:
        return self.range

    @property
    def blocks(self) -> tuple[Block, ...]:
        return (self.body,)


@dataclass(frozen=True, eq=False)
class Loop(Statement):
    """Repeats until an `ExitIf` is taken."""

    body: Block

    @property
    def blocks(self) -> tuple[Block, ...]:
        return (self.body,)


@dataclass(frozen=True, eq=False)
class ExitIf(Statement):
    """Leaves the innermost loop. Until a kernel is scheduled, it stands directly in that loop's body."""

    condition: Value

    @property
    def args(self) -> tuple[Value, ...]:
        return (self.condition,)


class Reduction(Enum):
    SUM = "sum"
    PROD = "prod"
    MIN = "min"
    MAX = "max"
    ARGMIN = "argmin"
    ARGMAX = "argmax"
    ANY = "any"
    ALL = "all"

    @property
    def is_arithmetic(self) -> bool:
        """Whether the result is worked out from the terms, and not chosen from them."""
        return self in (Reduction.SUM, Reduction.PROD)

    @property
    def is_logical(self) -> bool:
        return self in (Reduction.ANY, Reduction.ALL)

    @property
    def gives_index(self) -> bool:
        return self in (Reduction.ARGMIN, Reduction.ARGMAX)

    @property
    def of_values(self) -> Reduction:
        """The reduction that gives the best element itself, where this one gives its index."""
        return {Reduction.ARGMIN: Reduction.MIN, Reduction.ARGMAX: Reduction.MAX}.get(self, self)


@dataclass(frozen=True, eq=False)
class Reduce(Statement):
    """For each index: run `test`, and if `keep` holds, run `body` and combine its `element` into `result`."""

    result: Value
    kind: Reduction
    index: Value
    range: Range
    test: Block
    keep: Value
    body: Block
    element: Value
    spread: bool = False

    @property
    def args(self) -> tuple[Value, ...]:
        return (*self.range, self.keep, self.element)

    @property
    def blocks(self) -> tuple[Block, ...]:
        return self.test, self.body

    @property
    def is_filtered(self) -> bool:
        return bool(self.test) or not self.keep.constant


type CountedLoop = For | Reduce


@dataclass(frozen=True, eq=False)
class Check(Statement):
    """Stops the kernel with `fault` unless the condition holds."""

    condition: Value
    fault: Fault
    index: Value | None = None
    """For a check of bounds, the index to report, as an i64."""

    @property
    def args(self) -> tuple[Value, ...]:
        return (self.condition,) if self.index is None else (self.condition, self.index)


class Grid(NamedTuple):
    """How to launch a stage on a GPU."""

    block: int
    groups: Value
    """A good number of groups, as a formula of the parameters. Any other number is right too."""
    description: str


@dataclass(frozen=True, eq=False)
class Stage(Statement):
    """A part of a kernel that uses no value from outside but the parameters: a GPU's launch, or a CPU's function."""

    body: Block
    parallel: bool
    """Whether the body ends in a parallel loop that the whole machine can share."""
    grid: Grid | None = None
    repeats: Value | None = None
    """The formula of a `Repeat`. Neighbouring stages that have the same one are repeated together."""

    @property
    def blocks(self) -> tuple[Block, ...]:
        return (self.body,)


@dataclass(frozen=True, eq=False)
class Repeat(Statement):
    """A host may run the top-level code from here to the next `Repeat` any number of times. Stages replace it."""

    times: Value | None
    """A good number, as a formula of the parameters. With None, what follows runs once."""


@dataclass(frozen=True, eq=False)
class Return(Statement):
    """Ends a GPU thread."""


@dataclass(frozen=True, eq=False)
class Barrier(Statement):
    """Waits for every thread of the group, or else of the warp, and makes their writes visible."""

    whole_group: bool


class Contract(NamedTuple):
    """From `low` to `high`, an `@intrinsic` is within `max_ulp` of its real-number function, or within `absolute`."""

    low: float
    high: float
    max_ulp: float | None
    absolute: float


@dataclass(frozen=True, eq=False)
class Function:
    """A function of scalars that is called, not inlined. Without a `result` it is defined outside.

    With a `contract` it is an `@intrinsic`. Its body is then only values, which stand for real numbers; no pass changes
    it, and lowering puts a fitted routine in place of each call.
    """

    name: str
    params: tuple[Value, ...]
    type: Type
    body: Block = ()
    result: Value | None = None
    span: Span | None = None
    contract: Contract | None = None

    @property
    def signature(self) -> tuple[Type, ...]:
        return *(param.type for param in self.params), self.type


class InPlace(NamedTuple):
    output: Buffer
    input: Buffer


@dataclass(frozen=True, eq=False)
class Kernel:
    name: str
    params: tuple[Buffer | Value, ...]
    sizes: tuple[Value, ...]
    body: Block
    span: Span | None = None
    doc: str | None = None
    faults: Mapping[Fault, int] = field(default_factory=dict)
    """The status code of each fault, counting from 1 in program order. The pass `bounds` numbers them."""
    in_place: Mapping[InPlace, bool] = field(default_factory=dict)
    """The outputs that may be the very same array as an input; with False, the input must be copied first."""
    remarks: tuple[Remark, ...] = ()
    scratch_words: int = 0
    """The 64-bit words of memory that its stages need from the caller."""

    @property
    def buffers(self) -> list[Buffer]:
        return [param for param in self.params if isinstance(param, Buffer)]


@dataclass(frozen=True, eq=False)
class Program:
    """The kernels of one file. `lowered` holds the target and settings that a lowered file records."""

    kernels: tuple[Kernel, ...]
    lowered: Mapping[str, str | float] = field(default_factory=dict)
