"""Launches a kernel with CuPy, from its PTX and its JSON report alone. It has not been run on a GPU.

First: intrinc compile --target nvptx examples/softmax.ir --report json > softmax.json
"""

import json
from pathlib import Path

import cupy
import numpy as np


def by_value(number, type):
    """NumPy has no bf16, so give one as its bits."""
    special = {"bool": "bool", "bf16": "u2"}
    return np.dtype(special.get(type) or f"{type[0]}{int(type[1:]) // 8}").type(number)


def launch(report, name, /, **given):
    """`given` has every parameter and size. Each array must be contiguous, and of its declared type and shape."""
    module = cupy.RawModule(path=report["output"])
    (kernel,) = (each for each in report["kernels"] if each["name"] == name)
    status, scratch = cupy.zeros(1, np.int32), cupy.zeros(kernel["scratch_bytes"], np.uint8)

    def value(argument):
        match argument["kind"]:
            case "status":
                return status
            case "scratch":
                return scratch
            case "scalar" | "size":
                return by_value(given[argument["name"]], argument["type"])
        return given[argument["name"]]

    for each in kernel["launches"]:
        # The grid is a Python expression of the sizes. Trust the report as you trust the PTX.
        grid = eval(each["grid"], dict(given))
        module.get_function(each["entry"])((grid,), (each["block"],), tuple(map(value, each["arguments"])))
    if code := int(status[0]):
        raise RuntimeError(explain(kernel, code, scratch))


def explain(kernel, code, scratch):
    if code == -1:
        return "the block size is not the planned one"
    (check,) = (each for each in kernel["checks"] if each["status"] == code)
    if check["kind"] in ("index", "entry"):
        return f"{check['message']}; the index was {int(scratch.view(np.int64)[code])}"
    return check["message"]


if __name__ == "__main__":
    x = cupy.asarray([[1, 2, 3], [0, 0, 0]], np.float32)
    y = cupy.zeros(x.shape, np.float32)
    launch(json.loads(Path("softmax.json").read_text()), "softmax_f32", x=x, y=y, m=2, n=3)
    print(y)
