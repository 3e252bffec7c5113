"""The commands that describe the compiler: `targets`, `plugins`, `ops` and `explain`."""

from __future__ import annotations

import inspect
import json
from collections.abc import Sequence
from typing import Any

import click

from intrinc.cli.options import json_option, lowering_options
from intrinc.cli.plugins import installed
from intrinc.compiler import configure
from intrinc.errors import Error, did_you_mean
from intrinc.ir.ops import Op
from intrinc.ir.types import FLOATS, INTEGERS, TYPES, Type
from intrinc.ir.value import Value
from intrinc.lowering.choice import Candidate, Chooser, subject
from intrinc.lowering.settings import default_budget


def _show(rows: list[dict[str, Any]], as_json: bool, headers: Sequence[str]) -> None:
    if as_json:
        click.echo(json.dumps(rows, indent=2))
        return
    from intrinc.report.display import cell, make_console, print_table

    texts = [
        [" ".join(item) if isinstance(item, list) else item for item in (row[key.lstrip(">")] for key in headers)]
        for row in rows
    ]
    print_table(make_console(), headers, ([cell(first, "bold cyan"), *map(cell, rest)] for first, *rest in texts))


@click.command("targets")
@json_option
def targets_command(as_json: bool) -> None:
    """List the targets, with their machines and output formats.

    \b
    Example:
      intrinc targets --json
    """
    rows = [
        {"name": each.name, "summary": each.summary, "arches": list(each.arches), "formats": list(each.formats)}
        for each in installed().targets.values()
    ]
    _show(rows, as_json, ["name", "summary", "arches", "formats"])


@click.command("plugins")
@json_option
def plugins_command(as_json: bool) -> None:
    """List the plugins, and what each contributes.

    \b
    Example:
      intrinc plugins --plugin my_rules.py
    """
    rows = [
        {
            "name": each.name,
            "summary": f"failed to load: {each.problem}" if each.problem else each.summary,
            "ops": len(each.ops),
            "rules": len(each.rules),
            "targets": [target.name for target in each.targets],
        }
        for each in installed().plugins
    ]
    _show(rows, as_json, ["name", ">ops", ">rules", "targets", "summary"])


@click.command("ops")
@json_option
def ops_command(as_json: bool) -> None:
    """List the intrinsics, operators and primitives.

    \b
    Example:
      intrinc ops --json
    """
    rows = [
        {
            "name": op.name,
            "aliases": list(op.aliases),
            "family": op.family,
            "types": _type_groups(op),
            "meaning": op.meaning,
            "signatures": list(map(str, op.signatures)),
        }
        for op in dict.fromkeys(installed().ops.values())
    ]
    _show(rows, as_json, ["name", "family", "types", "meaning"])


def _type_groups(op: Op) -> list[str]:
    types = dict.fromkeys(signature.args[op.name == "select"] for signature in op.signatures)
    groups = {"floats": FLOATS, "integers": INTEGERS}
    whole = {name: group for name, group in groups.items() if all(type in types for type in group)}
    return [*whole, *(type.name for type in types if not any(type in group for group in whole.values()))]


def find_op(name: str) -> Op:
    ops = installed().ops
    if name not in ops:
        raise Error("option", f"unknown intrinsic `{name}`", help=did_you_mean(name, ops) or "`intrinc ops` lists them")
    return ops[name]


@click.command("explain")
@click.argument("op")
@click.argument("type", type=click.Choice(list(TYPES)), metavar="TYPE")
@lowering_options
@json_option
def explain_command(op: str, type: str, target: str, as_json: bool, **options: Any) -> None:
    """Show the rules for one intrinsic, and why one wins.

    \b
    Example:
      intrinc explain erf f32 --target nvptx --max-ulp 1
    """
    registry, found = installed(), find_op(op)
    machine = registry.target(target)
    if TYPES[type] not in machine.types:
        raise Error("target-type", f"{target} has no {type}")
    settings = configure(machine, False, {name: value for name, value in options.items() if value is not None})
    chooser = Chooser(registry.ops, registry.rules, settings)
    calls = (
        chooser.call(found.name, tuple(Value("param", arg) for arg in each.args), each.result)
        for each in found.signatures
    )
    call = next((call for call in calls if subject(call) is TYPES[type]), None)
    if call is None:
        raise Error(
            "type-mismatch", f"`{op}` does not take {type}", help=f"it takes {' and '.join(_type_groups(found))}"
        )
    budget = settings.asked_budget(found, TYPES[type])
    candidates = chooser.candidates(call, TYPES[type], budget)
    rows = [_candidate_row(each, candidates[0]) for each in candidates]
    if as_json:
        click.echo(json.dumps(rows, indent=2))
        return
    _print_explanation(
        found, TYPES[type], f"{target} ({settings.arch}), {settings.math} math", budget, candidates, rows
    )


def _candidate_row(candidate: Candidate, best: Candidate) -> dict[str, Any]:
    if candidate.refusal:
        verdict = candidate.refusal
    elif candidate is best:
        verdict = "chosen: the vendor's" if best.favoured else "chosen: cheapest that fits"
    else:
        verdict = (
            "not the vendor's" if best.favoured else "costs more" if candidate.cost > best.cost else "loses the tie"
        )
    return {
        "rule": candidate.rule.name,
        "plugin": candidate.plugin,
        "max_ulp": candidate.bound,
        "evidence": candidate.evidence,
        "cost": candidate.cost,
        "chosen": candidate is best and not candidate.refusal,
        "verdict": verdict,
    }


def _print_explanation(
    op: Op, type: Type, where: str, budget: float | None, candidates: list[Candidate], rows: list[dict[str, Any]]
) -> None:
    from intrinc.report.display import cell, format_bound, make_console, print_table

    console = make_console()
    limit = f", within {default_budget(op, type) if budget is None else budget:g} ULP" * (
        op.takes_budget and type.is_float
    )
    console.print(cell(f"{op.name} on {type}", "bold") + cell(f": {op.meaning}"))
    console.print(cell(f"for {where}{limit}", "dim"), end="\n\n")
    cells = [
        [
            cell(text, "green" if row["chosen"] else "")
            for text in (
                row["rule"],
                row["plugin"],
                format_bound(row["max_ulp"]),
                row["evidence"],
                f"{row['cost']:g}",
                row["verdict"],
            )
        ]
        for row in rows
    ]
    print_table(console, ["rule", "plugin", ">ULP", "basis", ">cost", "verdict"], cells)
    if op.floor_note:
        console.print()
        console.print(cell("note: ", "yellow") + cell(op.floor_note))
    expand = candidates[0].rule.expand if rows and rows[0]["chosen"] else None
    routine = getattr(expand, "func", expand)
    if inspect.isfunction(routine) and routine.__doc__:
        console.print()
        console.print(
            "\n\n".join(" ".join(paragraph.split()) for paragraph in inspect.cleandoc(routine.__doc__).split("\n\n"))
        )
