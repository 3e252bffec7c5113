"""What GPU targets share: the launcher of plans, and the writer of C-like source."""

import json
import math
import re
import subprocess
import sys

import numpy as np
import pytest

import intrinc
from intrinc.api import Artifact, Output, Value, boolean, const, f32
from intrinc.api.codegen import Check, Names
from intrinc.artifact.signature import KernelSignature
from intrinc.gpu.c_statements import write_body
from intrinc.gpu.grid_formula import GridFormula
from intrinc.ir.nodes import Fault
from intrinc.registry import installed
from intrinc_metal.dialect import MetalDialect
from intrinc_metal.target import Metal
from support import ROOT, compile_text, kernel, on_gpus
from test_gpu_launch import AT, GATHER, X

STRAY_INDICES = {
    "each thread alone": "for i in parallel(n):\n        y[i] = x[at[i]]",
    "a team": "for i in parallel(n):\n        y[i] = sum(x[at[j]] for j in range(i + 1))",
    "the whole device": "y[0] = sum(x[at[j]] for j in range(n))",
    "one thread": "for i in range(1, n):\n        y[i] = y[i - 1] + x[at[i]]",
    "a second check": "for i in parallel(n):\n        y[i] = y[at[0]] + x[at[i]]",
}


@on_gpus
@pytest.mark.parametrize("body", STRAY_INDICES.values(), ids=STRAY_INDICES)
def test_a_fault_names_the_index_and_the_extent(body, machine):
    run = kernel(f"@kernel\ndef k(x: f32[m], at: i64[n], y: out[f32[n]]):\n    {body}\n", **machine)
    for stray in (5, -3, 2**62):
        with pytest.raises(intrinc.Error, match=f"`x` .* index {stray} must be at least 0 and below m = 5"):
            run(X, np.array([0, 1, stray, 2]))


@on_gpus
@pytest.mark.parametrize("index", ["i + 3", "i - 2", "2 * i", "7"])
def test_an_index_that_is_checked_on_entry_is_named_as_on_a_cpu(index, machine):
    text = f"@kernel\ndef k(x: f32[m], y: out[f32[n]]):\n    for i in parallel(n):\n        y[i] = x[{index}]\n"
    messages = []
    for options in ({"target": "x86"}, machine):
        with pytest.raises(intrinc.Error, match=r"index -?\d+ must be") as caught:
            kernel(text, **options)(X, n=4)
        messages.append(str(caught.value))
    assert messages[0] == messages[1]


@pytest.mark.parametrize("target", ["nvptx", "metal"])
def test_linking_needs_only_what_can_be_stored(target):
    module = compile_text(GATHER, target, emulate=True)
    plans = {each["name"]: each for each in json.loads(json.dumps(module.report))["kernels"]}
    signature = KernelSignature.from_json(module.kernels["gather"].signature.to_json())
    artifact = Artifact(module.report["arch"], Output(module.text, plans), (signature,))
    entries, y = installed().target(target).link(artifact, {"emulate": True}), np.zeros(3, np.float32)
    assert entries["gather"]([X, AT, 2.0, y, 5, 3], None) == 0
    assert y.tolist() == [18, 10, 14]


def test_a_device_with_other_warps_than_planned_is_an_error(monkeypatch):
    module = compile_text(GATHER, "metal", emulate=True)
    artifact = Artifact(
        "metal3.1", Output(module.text, {"gather": module.report["kernels"][0]}), (module.kernels["gather"].signature,)
    )
    monkeypatch.setattr(Metal, "threads", Metal.threads._replace(subgroup_size=64))
    with pytest.raises(intrinc.Error, match="not of the size that `gather` was made for"):
        Metal().link(artifact, {"emulate": True})["gather"]([X, AT, 2.0, X[:3].copy(), 5, 3], None)


@pytest.mark.parametrize(
    "extent", ["n", "n - 7", "-k", "k * -3", "n >> 2", "(n + k) // 3", "min(n, 5000)", "max(n, k) * n", "größe"]
)
def test_a_grid_has_a_thread_for_each_iteration_up_to_the_machines_limit(extent):
    text = f"@kernel\ndef f(k: i64, y: out[u32[n, größe]]):\n    for i in parallel({extent}):\n"
    text += "        atomic_add(y[0, 0], 1)\n"
    grid = compile_text(text, "metal").report["kernels"][0]["launches"][-1]["grid"]
    numbers = {"n": 70_000, "k": -9000, "größe": 3000}
    assert GridFormula(grid)(numbers) == min(math.ceil(eval(extent, dict(numbers)) / 256), 8192)


@pytest.mark.parametrize("text", ["print(1)", "n.real", "2 ** n", "'text'", "min(n, key=n)"])
def test_a_grid_is_never_run_as_code(text):
    with pytest.raises(ValueError, match="cannot hold"):
        GridFormula(text)({"n": 1})


UNKNOWN_NODES = {
    "statement": Check(const(True, boolean), Fault("", None)),
    "structural operation": Value("splat", f32, (const(1, f32),)),
    "operation that is not lowered": Value("exp", f32, (const(1, f32),)),
}


@pytest.mark.parametrize("node", UNKNOWN_NODES.values(), ids=UNKNOWN_NODES)
def test_the_writer_refuses_what_it_does_not_know(node):
    with pytest.raises(TypeError, match="the Metal writer cannot translate"):
        write_body(MetalDialect(), Names(), (node,))


def test_compiling_ptx_imports_neither_the_launcher_nor_the_c_like_writer():
    script = "import intrinc, sys; intrinc.compile_file(sys.argv[1], 'nvptx', arch='sm_80').text; print(*sys.modules)"
    command = [sys.executable, "-c", script, ROOT / "examples/kernel.ir"]
    imported = set(re.findall(r"intrinc\.gpu\.(\w+)", subprocess.check_output(command, text=True)))
    assert imported == {"target", "heading"}
