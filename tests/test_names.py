"""Any name works on every target, and a user's text stays text."""

import json
import subprocess

import numpy as np
import pytest

import intrinc
from support import assemble, cli, compile_text, kernel, on_every_machine

NAMES = [
    "half", "thread", "new", "main", "exp", "größe", "大", "float", "int", "uint", "kernel", "device", "constant",
    "metal", "status", "scratch", "scalars", "partials", "part", "parts", "NAN", "NULL", "errno", "linux", "stdin",
    "memcpy", "free", "erff", "sum", "range", "select", "unsigned", "_", "__", "__x", "_Z3foo", "t1", "v1", "k_1",
    "WARP_SZ", "reg", "func_retval0", "k_param_0", "threadgroups_per_grid", "lowered", "out", "simd",
    "vector_float4",
]  # fmt: skip
x = np.float32([1, 2, 3])


@on_every_machine
def test_any_name_serves_for_a_kernel_a_parameter_a_size_and_a_local(machine):
    """Each name takes each role once. The kernels read back from their lowered text too."""
    roles = zip(*(NAMES[start:] + NAMES[:start] for start in range(6)), strict=True)
    text = "".join(
        f"@kernel\ndef {name}({buffer}: f32[{size}], {scalar}: f32, y: out[f32[2]]):\n"
        f"    {local} = {scalar}\n    for {index} in range({size}):\n        {local} += {buffer}[{index}]\n"
        f"    y[1] = {local}\n"
        for name, buffer, size, scalar, local, index in roles
    )
    module = compile_text(compile_text(text, **machine).lowered, **machine)
    assert {name: run(x, 10)[1] for name, run in module.kernels.items()} == dict.fromkeys(NAMES, 16)


def test_ptxas_and_c_accept_any_name(here):
    (here / "k.ir").write_text(
        "".join(f"@kernel\ndef {name}({name}: out[f32[1]]):\n    {name}[0] = 1\n" for name in NAMES)
    )
    assemble(intrinc.compile_file("k.ir", "nvptx", arch="sm_80").text, "sm_80", here)
    cli("compile", "-t", "x86", "k.ir", "--emit", "header")
    for language in ("c", "c++"):
        subprocess.run(
            ["cc", "-fsyntax-only", "-Wall", "-Werror", "-x", language, "-"], input=b'#include "k.h"', check=True
        )


@pytest.mark.parametrize("target, name", [("x86", "erff"), ("nvptx", "__nv_erff")])
def test_a_kernel_may_have_the_name_of_a_vendors_function(target, name):
    text = f"@kernel\ndef {name}(a: f32, y: out[f32[()]]):\n    y[()] = erf(a)\n"
    options = {"target": target, "math": "vendor", "emulate": target == "nvptx" or None}
    module = compile_text(text, **options)
    for each in (module, compile_text(module.lowered, **options)):
        assert each.kernels[name](1) == pytest.approx(0.8427008)
        assert name in each.text


def test_an_extern_may_name_its_symbol_and_share_it_with_a_rule():
    text = '@extern("erff")\ndef mine(x: f32) -> f32: ...\n@kernel\ndef k(a: f32, y: out[f32[2]]):\n'
    text += "    y[0], y[1] = mine(a), erf(-a)\n"
    for source in (text, compile_text(text, math="vendor").lowered):
        assert kernel(source, math="vendor")(1).tolist() == pytest.approx([0.8427008, -0.8427008])
    with pytest.raises(intrinc.Error, match="`erff` is declared twice"):
        compile_text(text.replace("x: f32", "x: i32").replace("mine(a)", "mine(1)"), math="vendor")


@pytest.mark.parametrize("target", ["x86", "nvptx", "metal"])
def test_a_kernel_gives_way_to_an_extern_of_its_name(target):
    text = '@extern("k")\ndef other(x: f32) -> f32: ...\n@kernel\ndef k(y: inout[f32[1]]):\n    y[0] = other(y[0])\n'
    assert "k_1" in compile_text(text, target).text


TRICKY = "*/ [bold] \\\n#error größe \x1b[31m \ud800 ??/"


@on_every_machine
def test_a_message_stays_text_in_code_and_errors(machine):
    run = kernel(f"@kernel\ndef k(a: f32):\n    {TRICKY!r}\n    assert a > 0, {TRICKY!r}\n", **machine)
    with pytest.raises(intrinc.Error) as caught:
        run(0)
    assert caught.value.diagnostics[0].message == "`k` stopped: */ [bold] \\?#error größe ?[31m ? ??/"


def test_a_message_stays_text_in_c_and_json(here):
    (here / "k.ir").write_text(f"@kernel\ndef k(a: f32):\n    {TRICKY!r}\n    assert a > 0, {TRICKY!r}\n")
    report = json.loads(cli("compile", "-t", "x86", "k.ir", "--emit", "header", "--report", "json").stdout)
    assert "*/ [bold]" in report["kernels"][0]["checks"][-1]["message"]
    subprocess.run(["cc", "-fsyntax-only", "-std=c11", "-x", "c", "k.h"], check=True)
