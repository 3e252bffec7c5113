"""What libdevice's names stand for, so that a module that calls them needs no libdevice."""

from __future__ import annotations

from collections.abc import Iterator

from intrinc.api import BUILTIN_OPS, Signature, Symbol, f32, f64, i32, i64, u32, u64
from intrinc_nvptx.rules import rules

_OPS = {each.name: each for each in BUILTIN_OPS}
_SPECIAL = {
    **{name: name for name in ("lgamma", "tgamma", "erfinv", "erfcinv", "erfcx", "sinpi", "cospi")},
    "normcdf": "ndtr",
    "normcdfinv": "ndtri",
    "cyl_bessel_i0": "i0",
    "cyl_bessel_i1": "i1",
}


def _symbols() -> Iterator[tuple[str, str, Signature]]:
    for rule in (each for each in rules if each.vendor):
        (type,) = rule.types
        args = (type,) * len(_OPS[rule.op].signatures[0].args)
        yield rule.name.removeprefix("__nv_"), rule.op, Signature(args, type if type.is_float else i32)
    for type, suffix in ((f32, "f"), (f64, "")):
        yield f"nearbyint{suffix}", "rint", Signature((type,), type)
        for name, op in _SPECIAL.items():
            yield name + suffix, op, Signature((type,), type)
        for name in ("ldexp", "scalbn"):
            yield name + suffix, "ldexp", Signature((type, i32), type)
        for name, op in (("llrint", "rint"), ("llround", "round")):
            yield name + suffix, op, Signature((type,), i64)
        for name in ("isnan", "isinf"):
            yield name + (suffix or "d"), name, Signature((type,), i32)
        yield "finitef" if suffix else "isfinited", "isfinite", Signature((type,), i32)
    for name in ("exp", "exp10", "log", "log2", "log10", "sin", "cos", "tan", "tanh", "pow"):
        yield f"fast_{name}f", name, Signature((f32, f32) if name == "pow" else (f32,), f32)
    for prefix, type in (("", i32), ("u", u32), ("ll", i64), ("ull", u64)):
        for name in ("min", "max"):
            yield prefix + name, name, Signature((type, type), type)
        if type.is_signed:
            yield f"{prefix}abs", "abs", Signature((type,), type)


find = {f"__nv_{name}": Symbol(op, signature) for name, op, signature in _symbols()}.get
