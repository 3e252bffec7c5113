"""Modules and kernels can be pickled and copied."""

import copy
import ctypes
import pickle
import subprocess
import sys

import numpy as np
import pytest

import intrinc
import intrinc_math
from intrinc.api import Registry, installed_plugins
from support import compile_text, elementwise_source, kernel, on_gpus

EXP = elementwise_source("exp(a)", ["f32"], "f32")
X = np.linspace(-3, 3, 50, dtype=np.float32)


def pickled(thing):
    return pickle.loads(pickle.dumps(thing))


@pytest.mark.parametrize("duplicate", [pickled, copy.copy, copy.deepcopy])
def test_a_duplicate_is_the_same(duplicate):
    module = compile_text(EXP, max_ulp=1, arch="x86-64")
    apply = module.kernels["apply"]
    apply.use_trampoline()
    assert duplicate(module).report == module.report
    for other in (duplicate(apply), duplicate(module).kernels["apply"], duplicate(module.kernels)["apply"]):
        assert other(X).tobytes() == apply(X).tobytes()


@on_gpus
def test_a_gpu_kernel(machine):
    apply = kernel(EXP, **machine)
    assert pickled(apply)(X).tobytes() == apply(X).tobytes()


def test_a_pickle_needs_no_file_and_is_compiled_for_the_cpu_that_reads_it(tmp_path):
    (tmp_path / "k.ir").write_text(EXP)
    module = intrinc.compile_file(tmp_path / "k.ir", "x86")
    module.kernels["apply"].load()
    (tmp_path / "k.ir").unlink()
    on_an_old_cpu = """
import pickle, sys, numpy
from intrinc.llvm import backend
triple = backend.host()[0]
backend.host = lambda: (triple, "x86-64", "+sse2")
module, apply = pickle.load(sys.stdin.buffer)
assert "xmm" in module.text and "ymm" not in module.text
assert apply(numpy.zeros(9, "f")).tolist() == [1] * 9
"""
    sent = pickle.dumps((module, module.kernels["apply"]))
    done = subprocess.run([sys.executable, "-c", on_an_old_cpu], input=sent, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_a_registry_goes_by_the_names_of_its_plugins():
    registry = Registry({"x86": installed_plugins()["x86"], "renamed": intrinc_math})
    assert pickled(compile_text(EXP, registry=registry)).report["lowerings"][0]["plugin"] == "renamed"


def test_llvm_input():
    module = intrinc.compile_source("define i32 @seven() {\n  ret i32 7\n}", "x86")
    assert pickled(module).function("seven", ctypes.c_int32)() == 7
