"""Writes the 16-bit inputs that an f32 routine might round wrongly: `python tools/hard_cases.py`."""

from __future__ import annotations

import textwrap
from pathlib import Path

import gmpy2
import numpy as np

from intrinc.accuracy.reference import in_f64, round_to
from intrinc.accuracy.samples import every_value
from intrinc.api import BUILTIN_OPS, Op, Type, bf16, f16, f32

OUTPUT = Path(__file__).parent.parent / "plugins/bf16/intrinc_bf16/hard_cases.py"
F32_BUDGET = 1.0


def last_place(x, type: Type):
    return np.ldexp(1.0, np.maximum(np.frexp(x)[1] - 1, type.min_exponent) - type.fraction_bits)


def hard_cases(op: Op, type: Type) -> dict[int, int]:
    """The bits of each input whose result is within the budget of a midpoint, and of that result correctly rounded."""
    with np.errstate(all="ignore"):
        inputs = every_value(type).astype(np.float64)
        results = in_f64(op)(inputs)
        spacing = last_place(results, type)
        from_midpoint = abs(abs(results) / spacing % 1 - 0.5) * spacing
        # The margin covers the error of the f64 results.
        is_hard = (from_midpoint <= 1.001 * F32_BUDGET * last_place(results, f32)) & (results != 0)
        is_hard &= abs(results) < 2.0 ** (type.max_exponent + 1)
    with gmpy2.context(precision=400):
        exact = {int(bits): op.real(gmpy2, gmpy2.mpfr(float(inputs[bits]))) for bits in np.flatnonzero(is_hard)}
    return {bits: type.to_bits(round_to(result, type)) for bits, result in exact.items()}


def generate() -> str:
    lines = [
        '"""Written by tools/hard_cases.py: for each function and type, the bits of inputs and of their results."""',
        "",
    ]
    lines += [f"F32_BUDGET = {F32_BUDGET}", "", "# fmt: off", "HARD_CASES: dict[tuple[str, str], dict[int, int]] = {"]
    for op in BUILTIN_OPS:
        is_listed = op.accuracy == "budget" and len(op.signatures[0].args) == 1 and in_f64(op) is not None
        for type in (f16, bf16) if is_listed else ():
            items = " ".join(f"0x{bits:04X}:0x{result:04X}," for bits, result in hard_cases(op, type).items())
            rows = ["        " + row.replace(":", ": ") for row in textwrap.wrap(items, 100)]
            lines += (
                [f'    ("{op.name}", "{type}"): {{', *rows, "    },"]
                if rows
                else [f'    ("{op.name}", "{type}"): {{}},']
            )
    return "\n".join([*lines, "}", ""])


if __name__ == "__main__":
    OUTPUT.write_text(generate())
