"""Finds that every call of a module's `pow` has a constant, fractional exponent, so that a cheaper rule may serve."""

from __future__ import annotations

import math
import re

from intrinc.foreign.exact_cases import float_constant
from intrinc.llvm.text import split_list


def largest_exponent(text: str, name: str) -> int | None:
    """A whole number that no exponent's size exceeds. The text is as LLVM prints it."""
    sizes = []
    for mention in re.finditer(rf"^(?!declare ).*?@{re.escape(name)}(?![-\w$.])(?P<rest>.*)", text, re.MULTILINE):
        args = split_list(mention["rest"][1:])[0] if mention["rest"].startswith("(") else []
        exponent = float_constant(args[-1].split()[-1]) if args else None
        if exponent is None or not math.isfinite(exponent) or exponent.is_integer():
            return None
        sizes.append(math.ceil(abs(exponent)))
    return max(sizes, default=None)
