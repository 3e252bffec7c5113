"""What a plugin says about one way to compute one operation."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from intrinc.analysis.float_intervals import FloatInterval, own_interval
from intrinc.analysis.intervals import Interval, interval
from intrinc.ir.types import Number, Type
from intrinc.ir.value import Value

type Evidence = Literal["exact", "exhaustive", "derived", "sampled", "vendor"]


class Call(NamedTuple):
    """What a rule's `when` may look at."""

    op: str
    args: tuple[Value, ...]
    result: Type
    features: frozenset[str]
    portable: bool
    float_intervals: tuple[FloatInterval, ...] = ()
    """What each argument is known to be, unless it is NaN. Without them, only constants are known."""
    companions: frozenset[str] = frozenset()
    """The other inexact ops that are applied to the same arguments beside it. Their rules may share work."""

    def float_interval(self, position: int) -> FloatInterval:
        return self.float_intervals[position] if self.float_intervals else own_interval(self.args[position])

    def interval(self, position: int) -> Interval:
        """The least and the greatest that an integer argument can be."""
        return interval(self.args[position])


class Via(NamedTuple):
    """Says that a rule leaves the inexact work to one call of `op` at `type`.

    The rule's bound is then its own `max_ulp` plus `scale` times the bound of that call, and its `expand` is given
    the `max_ulp=` to make the call with.
    """

    op: str
    type: Type
    scale: float = 1.0


@dataclass(frozen=True, eq=False)
class Rule:
    op: str
    types: tuple[Type, ...]
    """The types of the first argument that it serves; for `select`, of the result."""
    name: str
    cost: float | Callable[[Call], float]
    """Roughly, instructions for each element. Like the bound and its evidence, it may depend on the call."""
    expand: Callable[..., Value] | None = None
    """Builds the result from the arguments; a cast also gets `to=`. Without it, the target emits the op itself."""
    code: object = None
    """For a native rule, whatever the target's writer needs."""
    max_ulp: float | Callable[[Call], float] | None = None
    """The error bound. Left out, the result is just what the op's definition says."""
    evidence: Evidence | Callable[[Call], Evidence] = "exact"
    """Where the bound comes from."""
    via: Via | None = None
    target: str | None = None
    needs: tuple[str, ...] = ()
    """Features that the machine must have."""
    works_in: tuple[Type, ...] = ()
    """Float types, besides the call's, that the target must have arithmetic in."""
    when: Callable[[Call], bool] | None = None
    constants: Mapping[int, Number] = field(default_factory=dict)
    """For a special case, the constant that each of these arguments must be. Such a rule goes before general ones."""
    domain: Mapping[int, tuple[float, float]] = field(default_factory=dict)
    """The least and the greatest that each of these float arguments must be known to be, unless it is NaN."""
    vendor: bool = False
    """Calls the platform's library. `--math vendor` prefers it, and no other mode uses it unless it is `bundled`."""
    bundled: bool = False
    """The vendor's function is there wherever the output can run."""
    priority: int = 0
    """Settles a tie with another plugin's rule: the higher wins."""
    note: str | None = None
    """Something that the report should tell a user of this rule."""

    @property
    def is_native(self) -> bool:
        return self.expand is None


class Rules:
    """A list of rules, in the order that settles their ties. Keywords given here are defaults for each rule."""

    def __init__(self, **defaults: Any) -> None:
        self._defaults = defaults
        self._rules: list[Rule] = []

    def __iter__(self) -> Iterator[Rule]:
        return iter(self._rules)

    def add(
        self, op: str, types: Type | Iterable[Type], name: str, cost: float | Callable[[Call], float], **details: Any
    ) -> None:
        types = (types,) if isinstance(types, Type) else tuple(types)
        self._rules.append(Rule(op, types, name, cost, **(self._defaults | details)))

    def __call__[Expansion: Callable[..., Value]](
        self, op: str, types: Type | Iterable[Type], cost: float, **details: Any
    ) -> Callable[[Expansion], Expansion]:
        """Decorates a function as the expansion of a rule, which takes the function's name."""

        def register(expand: Expansion) -> Expansion:
            self.add(op, types, details.pop("name", expand.__name__), cost, expand=expand, **details)
            return expand

        return register
