"""PTX's instructions, and libdevice's names."""

from __future__ import annotations

from functools import partial

from intrinc.api import Rules, Type, Value, bf16, call_extern, f16, f32, f64, i32, i64, u32, u64
from intrinc.api.llvm import Code, Typed, Writer, add_llvm_basics, cast, half_conversion, intrinsic

rules = Rules(target="nvptx")
add_llvm_basics(rules)

_FLOATS = (f32, f64)

rules.add("fma", _FLOATS, "fma.rn", 1, code=intrinsic("llvm.fma"))
rules.add("fmin", _FLOATS, "min", 1, code=intrinsic("llvm.minimumnum"))
rules.add("fmax", _FLOATS, "max", 1, code=intrinsic("llvm.maximumnum"))
for _name, _intrinsic, _mode in (
    ("floor", "floor", "m"),
    ("ceil", "ceil", "p"),
    ("trunc", "trunc", "z"),
    ("rint", "roundeven", "n"),
):
    rules.add(_name, _FLOATS, f"cvt.r{_mode}i", 1, code=intrinsic(f"llvm.{_intrinsic}"))
rules.add("convert", f16, "cvt.f32.f16", 1, code=half_conversion("half"), when=lambda call: call.result is f32)
rules.add("convert", f32, "cvt.rn.f16.f32", 1, code=half_conversion("half"), when=lambda call: call.result is f16)
rules.add(
    "convert",
    f32,
    "cvt.rn.bf16.f32",
    1,
    code=half_conversion("bfloat"),
    needs=("bf16",),
    when=lambda call: call.result is bf16,
)


def _in_16_bits(element: str) -> Code:
    """LLVM joins two of these into one `f16x2` or `bf16x2` instruction where it can."""

    def code(writer: Writer, node: Value) -> Typed:
        args = [cast(writer, "bitcast", arg, element) for arg in writer.operands(node)]
        if node.op == "fma":
            return cast(writer, "bitcast", writer.call(f"llvm.fma.{args[0].suffix}", element, args), "i16")
        return cast(writer, "bitcast", writer.emit(element, f"f{node.op} {args[0]}, {args[1].text}"), "i16")

    return code


for _name in ("add", "sub", "mul", "fma"):
    rules.add(_name, f16, f"{_name}.rn.f16", 1, code=_in_16_bits("half"))
    rules.add(_name, bf16, f"{_name}.rn.bf16", 1, code=_in_16_bits("bfloat"), needs=("bf16",))

# The CUDA C++ Programming Guide's largest errors for float and for double. It counts from the correctly rounded
# result, so ours are half a ULP more.
_LIBDEVICE_ERRORS = {
    "exp exp2 exp10 log10 rsqrt cosh tanh": (2, 1),
    "expm1 log log2 log1p cbrt": (1, 1),
    "sin cos asin acos atan erf": (2, 2),
    "tan pow": (4, 2),
    "atan2 hypot sinh atanh": (3, 2),
    "asinh": (3, 3),
    "acosh": (4, 3),
    "erfc": (4, 5),
    "sqrt fma floor ceil trunc round rint abs copysign fmod remainder fmin fmax": None,
}


def _libdevice(name: str, type: Type, symbol: str, **claim: object) -> None:
    rules.add(name, type, symbol, 30, **{"expand": partial(call_extern, symbol, type), "vendor": True, **claim})


for _names, _errors in _LIBDEVICE_ERRORS.items():
    for _name in _names.split():
        for _position, (_type, _suffix) in enumerate(((f32, "f"), (f64, ""))):
            _claim = {"max_ulp": _errors[_position] + 0.5, "evidence": "vendor"} if _errors else {}
            _libdevice(_name, _type, f"__nv_{'fabs' if _name == 'abs' else _name}{_suffix}", **_claim)


def _count_bits(symbol: str, x: Value) -> Value:
    return call_extern(symbol, i32, x.view(x.type.signed)).to(x.type)


for _name, _stem in (("clz", "__nv_clz"), ("popcount", "__nv_popc")):
    for _type in (i32, u32, i64, u64):
        _symbol = f"{_stem}ll" if _type.bits == 64 else _stem
        _libdevice(_name, _type, _symbol, expand=partial(_count_bits, _symbol))
