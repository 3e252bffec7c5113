"""The tables of passes in docs/architecture.md."""

from intrinc.ir.properties import Property
from intrinc.schedule import pipeline

SCHEDULES = {"SIMD": pipeline.SIMD, "GPU": pipeline.GPU, "Serial": pipeline.SCALAR}


def _names(properties):
    return ", ".join(each.name.lower() for each in properties)


def pass_tables():
    """The head and the rows of each."""
    passes = {each.name: each for listed in (pipeline.COMMON, *SCHEDULES.values()) for each in listed}.values()
    return {
        "schedules": (
            ["Schedule", "Passes, in order"],
            [[name, ", ".join(f"`{each.name}`" for each in listed)] for name, listed in SCHEDULES.items()],
        ),
        "passes": (
            ["Pass", "What it does", "Needs", "Leaves"],
            [[f"`{each.name}`", each.summary, _names(each.needs), _names(each.leaves)] for each in passes],
        ),
        "properties": (["Property", "Meaning"], [[each.name.lower(), each.value] for each in Property]),
    }
