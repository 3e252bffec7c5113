"""Metal promises no special values of its `precise::` functions, so intrinc's own code must supply them."""

import ctypes
import math

import numpy as np
import pytest

from intrinc.accuracy.reference import ExactResults
from intrinc.accuracy.samples import samples
from intrinc.api import BUILTIN_OPS, f32
from intrinc_metal.emulator import build
from intrinc_metal.special_values import WRAPPERS
from support import compile_text, elementwise_source

METAL = {"target": "metal", "emulate": True, "math": "vendor"}
BARE_CALL = """#include <metal_stdlib>
kernel void k(device float *y [[buffer(0)]]) {
    y[0] = metal::precise::%s;
}
"""


@pytest.mark.parametrize(
    "call, arguments",
    [
        ("exp(y[0])", [0, -math.inf, math.nan, 100]),
        ("log(y[0])", [0, 1, -1, math.inf]),
        ("floor(y[0])", [-0.0, math.inf, math.nan]),
        ("pow(y[0], 2.0f)", [0, 1, 1e30]),
    ],
)
def test_the_stand_in_gives_nonsense_where_nothing_is_promised(call, arguments):
    library = build(BARE_CALL % call)
    for argument in arguments:
        y = ctypes.c_float(argument)
        library.launch_k(ctypes.pointer(ctypes.pointer(y)), 1, 1, False)
        assert y.value == np.float32(12345.678)


def around_overflow():
    """The floats nearest to where an exponential or a hyperbolic function overflows."""
    limits = np.float32([128, 128 * math.log(2), 128 * math.log10(2), 129 * math.log(2)])
    near = np.add.outer(limits.view(np.int32), np.arange(-2, 3, dtype=np.int32)).ravel().view(np.float32)
    return np.concatenate([near, -near])


@pytest.mark.parametrize("op", [op for op in BUILTIN_OPS if op.name in WRAPPERS], ids=lambda op: op.name)
def test_special_values_are_right_all_the_same(op):
    types = [f32] * len(op.signatures[0].args)
    call = f"{op.name}({', '.join('ab'[: len(types)])})"
    module = compile_text(elementwise_source(call, types, f32), **METAL)
    assert f"metal::precise::{op.name}(" in module.text
    arguments = [np.append(each, around_overflow()) for each in samples(types, 200)[0]]
    errors = ExactResults(op, f32, arguments).errors(module.kernels["apply"](*arguments))
    # The stand-in rounds correctly, but for doing so twice.
    assert errors.max() <= 0.501, [each[errors.argmax()] for each in arguments]
