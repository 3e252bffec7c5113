"""Apple GPUs: Metal Shading Language source."""

from collections.abc import Iterable

from intrinc.api import Rule, Target, hookimpl
from intrinc_metal.rules import rules
from intrinc_metal.target import Metal


@hookimpl
def intrinc_rules() -> Iterable[Rule]:
    return rules


@hookimpl
def intrinc_targets() -> Iterable[Target]:
    return [Metal()]
