"""Apple GPUs: Metal Shading Language source."""

from collections.abc import Iterable

from intrinc.api import Op, Rule, Target, hookimpl
from intrinc_metal import precise
from intrinc_metal.rules import rules
from intrinc_metal.target import Metal


@hookimpl
def intrinc_ops() -> Iterable[Op]:
    return precise.OPS


@hookimpl
def intrinc_rules() -> Iterable[Rule]:
    return [*rules, *precise.rules]


@hookimpl
def intrinc_targets() -> Iterable[Target]:
    return [Metal()]
