"""Every intrinsic, at every type, reaches machine code on every target."""

import pytest

from intrinc.api import BUILTIN_OPS, NUMBERS, TYPES, f64
from support import assemble, compile_text, undefined_symbols

VENDOR_NAMES = "floor ceil round trunc fabs exp exp2 exp10 erf log log2 log10 sqrt tanh tan cos cosh sin sinh atan"
for_each_type = pytest.mark.parametrize("type", NUMBERS, ids=str)


def everything_on(type, without=None, special=False):
    """One kernel that applies each operation that takes this type, and converts to each other type.

    The special functions are left out unless asked for, since they double the time that it takes to compile.
    """
    calls = [(f"{result}(x[0, i])", result) for result in TYPES.values() if result is not without]
    for op in BUILTIN_OPS:
        signature = next((each for each in op.signatures if each.args[0] is type), None)
        if signature and (op.real or op.integer) and (special or op.family != "special"):
            args = [f"x[{at}, i]" if arg is type else f"{arg}(x[{at}, i])" for at, arg in enumerate(signature.args)]
            infix = f"{op.symbol}{args[0]}" if len(args) == 1 else f" {op.symbol} ".join(args)
            calls.append((infix if op.family == "operator" else f"{op.name}({', '.join(args)})", signature.result))
    outputs = ", ".join(
        f"as_{result}: out[{result}[{len(calls)}, n]]" for result in dict.fromkeys(dict(calls).values())
    )
    stores = "".join(f"        as_{result}[{row}, i] = {call}\n" for row, (call, result) in enumerate(calls))
    return f"@kernel\ndef everything(x: {type}[3, n], {outputs}):\n    for i in parallel(n):\n{stores}"


@for_each_type
@pytest.mark.parametrize("arch", ["x86-64-v4", "x86-64-v3", "x86-64"])
def test_an_x86_object_needs_no_library(type, arch, tmp_path):
    text = everything_on(type, special=arch == "x86-64-v4" and type.bits > 16)
    assert undefined_symbols(compile_text(text, arch=arch).emit("obj"), tmp_path) == set()


@for_each_type
@pytest.mark.parametrize("arch, options", [("sm_75", {}), ("sm_90", {"max_ulp": 1}), ("sm_80", {"math": "vendor"})])
def test_ptxas_accepts_it(type, arch, options, tmp_path):
    ptx = compile_text(everything_on(type, special=not options), "nvptx", arch=arch, **options).text
    assert ".extern" not in ptx
    assert "max_ulp" not in options or type.bits == 16 or "approx" not in ptx
    assemble(ptx, arch, tmp_path)


@pytest.mark.parametrize("type", [type for type in NUMBERS if type is not f64], ids=str)
@pytest.mark.parametrize("math", ["auto", "vendor", "portable"])
def test_metal_takes_it(type, math):
    source = compile_text(everything_on(type, without=f64, special=math == "auto"), "metal", math=math).text
    assert "kernel void everything" in source
    assert "double" not in source


@pytest.mark.parametrize("name", VENDOR_NAMES.split())
def test_vendor_names(name):
    text = (
        f"@kernel\ndef k(a: f32, b: f64, y: out[f32[()]], z: out[f64[()]]):\n    y[()], z[()] = {name}(a), {name}(b)\n"
    )
    lowered = compile_text(text, "nvptx", math="vendor").lowered
    assert f"= __nv_{name}f(a)" in lowered
    assert f"= __nv_{name}(b)" in lowered
