"""Metal promises no special values of its `precise::` functions, so intrinc's own code must supply them."""

import math

import numpy as np
import pytest

from intrinc.accuracy.reference import ExactResults
from intrinc.accuracy.samples import samples
from intrinc.api import BUILTIN_OPS, f32
from intrinc_metal.precise import OPS
from support import compile_text, elementwise, elementwise_source

METAL = {"target": "metal", "emulate": True, "math": "vendor"}
NAMES = [op.name.removeprefix("metal_") for op in OPS]


@pytest.mark.parametrize(
    "call, arguments",
    [
        ("metal_exp(a)", [0, -math.inf, math.nan, 100]),
        ("metal_log(a)", [0, 1, -1, math.inf]),
        ("metal_floor(a)", [-0.0, math.inf, math.nan]),
        ("metal_pow(a, 2)", [0, 1, 1e30]),
    ],
)
def test_the_stand_in_gives_nonsense_where_nothing_is_promised(call, arguments):
    assert (elementwise(call, "f32", **METAL)(arguments) == np.float32(12345.678)).all()


def around_overflow():
    """The floats nearest to where an exponential or a hyperbolic function overflows."""
    limits = np.float32([128, 128 * math.log(2), 128 * math.log10(2), 129 * math.log(2)])
    near = np.add.outer(limits.view(np.int32), np.arange(-2, 3, dtype=np.int32)).ravel().view(np.float32)
    return np.concatenate([near, -near])


@pytest.mark.parametrize("op", [op for op in BUILTIN_OPS if op.name in NAMES], ids=lambda op: op.name)
def test_special_values_are_right_all_the_same(op):
    types = [f32] * len(op.signatures[0].args)
    call = f"{op.name}({', '.join('ab'[: len(types)])})"
    module = compile_text(elementwise_source(call, types, f32), **METAL)
    assert f"metal::precise::{op.name}(" in module.text
    arguments = [np.append(each, around_overflow()) for each in samples(types, 200)[0]]
    errors = ExactResults(op, f32, arguments).errors(module.kernels["apply"](*arguments))
    # The stand-in rounds correctly, and the slow paths are within the default budget.
    assert errors.max() <= 4, [each[errors.argmax()] for each in arguments]
