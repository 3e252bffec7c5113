"""Writes the tables of the docs that come from data: `python tools/reference_pages.py`."""

import re
from pathlib import Path

from benchmark_tables import benchmark_tables
from intrinc.api import BUILTIN_OPS, FLOATS, Value
from intrinc.compiler import configure
from intrinc.ir.structure import STRUCTURAL_OPS
from intrinc.lowering.choice import Chooser
from intrinc.registry import installed
from intrinc.report.display import format_bound
from pass_tables import pass_tables
from printed_tables import printed_tables
from record_accuracy import ARCH, DERIVED, INEXACT, key_of, read_records

DOCS = Path(__file__).parent.parent / "docs"
MAKERS = {"frontend": "Any kernel", "simd": "SIMD", "gpu": "GPU", "schedules": "SIMD and GPU"}


def table(headers, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [headers, ["---"] * len(headers), *rows])


def candidates(op, type, arch=ARCH, budget=None):
    registry = installed()
    chooser = Chooser(registry.ops, registry.rules, configure(registry.target("x86"), False, {"arch": arch}))
    args = tuple(Value("param", type) for _ in registry.ops[op].signatures[0].args)
    return chooser.candidates(chooser.call(op, args, type), type, budget)


def accuracy_tables():
    records = {(row["op"], row["type"], row["rule"]): row for row in read_records()}
    derivations = {key_of(row): row for row in read_records(DERIVED)}

    def figures(op, type, candidate):
        record = records[op, type.name, candidate.rule.name]
        derivation = derivations.get((op, type.name, candidate.rule.name, True))
        derived = f", {format_bound(derivation['derived_ulp'])}" if derivation else ""
        return f"{format_bound(record['measured_ulp'])}{derived} ({format_bound(candidate.bound)})"

    def chosen(op, type, budget):
        best = candidates(op, type, budget=budget)[0]
        return "none" if best.refusal else figures(op, type, best)

    columns = [(type, None) for type in FLOATS] + [(type, 1) for type in FLOATS[2:]]
    summary = [[f"`{op}`", *(chosen(op, type, budget) for type, budget in columns)] for op in INEXACT]
    every_f32 = [
        [
            f"`{op}`",
            f"`{each.rule.name}`",
            f"{each.cost:g}",
            figures(op, FLOATS[2], each),
            ", ".join(record["worst_input"]),
        ]
        for op in INEXACT
        for each in sorted(candidates(op, FLOATS[2]), key=lambda each: each.bound)
        if not each.rule.via and (record := records.get((op, "f32", each.rule.name)))
    ]
    return {
        "summary": table(["", "f16", "bf16", "f32", "f64", "f32, 1 ULP", "f64, 1 ULP"], summary),
        "rules": table(["", "Rule", "Cost", "ULP", "Worst input"], every_f32),
    }


def op_tables():
    def rows(ops):
        return [[" ".join(f"`{name}`" for name in (op.name, *op.aliases)), escaped(op.meaning)] for op in ops]

    def escaped(text):
        return text.replace("*", r"\*").replace("|", r"\|")

    builtins = [op for op in installed().ops.values() if op.family == "bf16 builtin"]
    return {
        "intrinsics": table(
            ["Name", "Meaning"], rows(op for op in BUILTIN_OPS if op.family not in ("operator", "primitive"))
        ),
        "primitives": table(["Name", "Meaning"], rows(op for op in BUILTIN_OPS if op.family == "primitive")),
        "structure": table(
            ["`op`", "Gives", "Made by"],
            [[f"`{op.name}`", escaped(op.meaning), MAKERS[op.made_by]] for op in STRUCTURAL_OPS.values()],
        ),
        "floors": "\n".join(f"- {op.floor_note[0].upper()}{op.floor_note[1:]}." for op in BUILTIN_OPS if op.floor_note),
        "builtins": table(["Name", "Meaning"], rows(builtins)),
    }


def pages() -> dict[Path, str]:
    """Each page that has `<!-- NAME -->` ... `<!-- end -->`, with the tables put in."""
    laid_out = {name: table(*parts) for name, parts in (pass_tables() | benchmark_tables() | printed_tables()).items()}
    tables = accuracy_tables() | op_tables() | laid_out
    marked = re.compile(rf"(<!-- ({'|'.join(tables)}) -->\n).*?(<!-- end -->)", re.DOTALL)
    texts = {path: path.read_text() for path in [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]}
    return {
        path: marked.sub(lambda match: f"{match[1]}{tables[match[2]]}\n{match[3]}", text)
        for path, text in texts.items()
        if marked.search(text)
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
