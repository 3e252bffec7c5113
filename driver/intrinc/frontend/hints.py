"""What to suggest for habits that come from Python, NumPy and C."""

from __future__ import annotations

import re
from collections.abc import Collection

from intrinc.errors import did_you_mean

_SPELLINGS = {
    "float": "f32", "double": "f64", "half": "f16", "bfloat": "bf16", "bfloat16": "bf16", "int": "i64", "long": "i64",
    "power": "pow", "minimum": "min", "maximum": "max", "where": "select", "absolute": "abs", "expit": "sigmoid",
    "ln": "log", "nearbyint": "rint", "prange": "parallel", "true": "True", "false": "False", "M_PI": "pi",
    "INFINITY": "inf", "NAN": "nan", "signum": "sign", "sgn": "sign", "gamma": "tgamma", "gammaln": "lgamma",
    "loggamma": "lgamma", "psi": "digamma", "normcdf": "ndtr", "normcdfinv": "ndtri", "probit": "ndtri",
    "cyl_bessel_i0": "i0", "cyl_bessel_i1": "i1",
}  # fmt: skip
_ADVICE = {
    "len": "name the size in the parameter's type, as in `x: f32[n]`, and use `n`",
    "shape": "name the sizes in the parameter's type, as in `x: f32[m, n]`, and use `m` and `n`",
    "print": "a kernel has no output but its `out` parameters",
    "clip": "write `min(max(x, low), high)`",
    "clamp": "write `min(max(x, low), high)`",
    "astype": "write `f32(x)`, or likewise for another type",
    "mean": "write `sum(x[j] for j in range(n)) / f32(n)`",
    "dot": "write `sum(x[j] * y[j] for j in range(n))`",
    "signbit": "write `copysign(1.0, x) < 0`",
    "logsumexp": "take the `max` first, and add it to `log(sum(exp(x[j] - largest) for j in range(n)))`",
}
# Each of these is spelt much like an intrinsic, and is another function.
_LOOKALIKES = re.compile(
    r"(poly|tri|r|i)gammac?|gamma(inc\w*|sgn)|multigammaln|erfi|i[01]e|logaddexp2|ndtri_exp|sinc|(a\w+|tan|sincos)pi"
)
# Names such as `i4` and `i128` are meant as types.
_BESSEL_FUNCTIONS = {"i0", "i1"}
_SYNTAX = {
    r"^[^#]*[\xa0\u2000-\u200b\u202f]": "this is a special space, as web pages have: replace it with a plain one",
    r"^[^#]*[\u2212\u2013\xd7\xb7]": "this is a typeset sign: write `-` or `*`",
    r"^\s*//|/\*": "a comment starts with `#`",
    r"\b\d+\.?\d*(e[-+]?\d+)?[fFuUlL]+\b": "literals take no suffix: they get their type from where they are used",
    r"&&|\|\|": "write `and` and `or`",
    r"\?.*:": "write `a if condition else b`",
    r"\bfor\s*\(.*;": "write `for i in range(n):`",
    r"\+\+|\w--": "write `+= 1` or `-= 1`",
    r"!(?!=)": "write `not`",
    r"\w::": "intrinsics are called by their bare names",
    r"\((float|double|int)\)": "convert with `f32(x)`, or likewise for another type",
    r"\belse\s+if\b": "write `elif`",
}
_LONGEST_LINE = 200


def for_name(name: str, known: Collection[str]) -> str | None:
    """Advice for a name that is not among `known`."""
    c_name = name.removeprefix("__nv_").removeprefix("__")
    respellings = (
        name,
        _SPELLINGS.get(c_name),
        re.sub(r"^(u|i|f)(?:int|nt|loat)(\d+)(_t)?$", r"\1\2", name),
        re.sub(r"^arc", "a", name),
        c_name.removesuffix("f"),
        _SPELLINGS.get(c_name.removesuffix("f")),
    )
    for respelling in respellings:
        if respelling in known:
            return f"write `{respelling}`"
    if _LOOKALIKES.fullmatch(name):
        return None
    return _ADVICE.get(name) or did_you_mean(name, set(known) - _BESSEL_FUNCTIONS)


def for_attribute(name: str, known: Collection[str]) -> str | None:
    if name in ("sum", "argmin", "argmax"):
        return f"write `{name}(x[j] for j in range(n))`"
    return for_name(name, known)


def for_syntax(line: str) -> str:
    found = (advice for pattern, advice in _SYNTAX.items() if re.search(pattern, line[:_LONGEST_LINE]))
    return next(found, "the kernel language has Python's syntax")
