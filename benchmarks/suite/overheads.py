"""Times all but the kernels themselves: compiling, calling, and threads. `python benchmarks/suite/overheads.py`"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from cuda.bindings import nvrtc
from turns import best_times
from workloads import EXAMPLES, function

import intrinc

KERNEL = """
@kernel
def gelu(x: f32[n], y: out[f32[n]]):
    for i in parallel(n):
        y[i] = 0.5 * x[i] * (1.0 + erf(x[i] * 0.70710678))
"""
IN_CUDA = """
extern "C" __global__ void gelu(const float *x, float *y, long n) {
    for (long i = blockIdx.x * (long)blockDim.x + threadIdx.x; i < n; i += gridDim.x * (long)blockDim.x)
        y[i] = 0.5f * x[i] * (1.0f + erff(x[i] * 0.70710678f));
}
"""
# In a new process: the seconds from the source to the end of the first call, for each of several kernels.
STARTS = """
import json, sys, time
import numpy as np
import intrinc

x, times = np.ones(8, np.float32), []
for k in range(6):
    start = time.perf_counter()
    intrinc.compile_source(sys.argv[1].replace("0.5", f"{k}.5"), "x86").kernels["gelu"](x)
    times.append(time.perf_counter() - start)
print(json.dumps(times))
"""
STEPS = ("a, b = a * b + {k}.5, a - b * 0.{k}", "a = max(a, b) * 0.{k}")


def compare(title, runs, unit="ms"):
    times = best_times(runs)
    ours, theirs = times.values()
    figures = ", ".join(
        f"{name} {seconds * {'ms': 1e3, 'us': 1e6}[unit]:.3g} {unit}" for name, seconds in times.items()
    )
    print(f"{title:<30} {figures}: {theirs / ours:.2f}x")


def cold_compile():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "gelu.ir").write_text(KERNEL)
        Path(folder, "gelu.cu").write_text(IN_CUDA)
        run = partial(subprocess.run, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        ours = [Path(sys.executable).with_name("intrinc"), "compile", "--target", "nvptx", "gelu.ir"]
        compare("a cold compile", {"intrinc": partial(run, ours), "nvcc": partial(run, ["nvcc", "-ptx", "gelu.cu"])})


def starts(environment):
    """The best times of a process's first kernel, which imports the compiler, and of a further one."""
    command = [sys.executable, "-c", STARTS, KERNEL]
    runs = [json.loads(subprocess.check_output(command, env=environment)) for _ in range(5)]
    return min(times[0] for times in runs), min(statistics.median(times[1:]) for times in runs)


def cached_start():
    with tempfile.TemporaryDirectory() as folder:
        cached = starts(os.environ | {"INTRINC_NO_CACHE": "", "INTRINC_CACHE_DIR": folder})
    for title, hit, miss in zip(("the first start", "a further start"), cached, starts(os.environ), strict=True):
        print(f"{title:<30} cached {hit * 1e3:.3g} ms, compiled {miss * 1e3:.3g} ms: {miss / hit:.2f}x")


def with_nvrtc():
    _, program = nvrtc.nvrtcCreateProgram(IN_CUDA.encode(), b"gelu.cu", 0, [], [])
    (status,) = nvrtc.nvrtcCompileProgram(program, 2, [b"-arch=compute_80", b"--no-cache"])
    assert status == nvrtc.nvrtcResult.NVRTC_SUCCESS
    nvrtc.nvrtcDestroyProgram(program)


def statements(count):
    body = "".join(f"        {STEPS[k % 2].format(k=k)}\n" for k in range(count))
    return KERNEL.replace("        y[i] =", f"        a, b = x[i], x[i]\n{body}        y[i] = a + b +")


def kernels(count):
    return "".join(KERNEL.replace("gelu", f"gelu{k}").replace("0.5", f"{k}.5") for k in range(count))


def growth(target, source, counts):
    def seconds(count):
        text, start = source(count), time.perf_counter()
        intrinc.compile_source(text, target).emit()
        return time.perf_counter() - start

    times = [min(seconds(count) for _ in range(2)) for count in counts]
    steps = (
        f"{count}: {after:.3g} s ({after / before:.1f}x)"
        for count, before, after in zip(counts[1:], times, times[1:], strict=False)
    )
    print(f"{source.__name__ + ', ' + target:<30} {counts[0]}: {times[0]:.3g} s, {', '.join(steps)}")


def threads(workload):
    one, two = (
        intrinc.compile_source(workload.source, "x86", max_ulp=1, threads=count).kernels["k"] for count in (1, 2)
    )
    one.use_trampoline()
    two.use_trampoline()
    runs = {
        "two": partial(two, *workload.inputs, workload.output),
        "one": partial(one, *workload.inputs, workload.output),
    }
    compare(f"threads, {workload.name} on {workload.elements:,}", runs, "us")


def main():
    os.environ["INTRINC_NO_CACHE"] = "1"
    if shutil.which("nvcc"):
        cold_compile()
    cached_start()
    compare("a further kernel", {"intrinc": lambda: intrinc.compile_source(KERNEL, "nvptx").text, "NVRTC": with_nvrtc})
    for target in ("x86", "nvptx", "metal"):
        growth(target, statements, (100, 1000, 10_000))
        growth(target, kernels, (10, 100))
    x, y = np.ones((2, 8), np.float32)
    gelu = intrinc.compile_file(EXAMPLES / "gelu.ir", "x86").kernels["gelu_f32"]
    gelu.use_trampoline()
    compare("a call on 8 elements", {"intrinc": partial(gelu, x, y), "np.exp": partial(np.exp, x, y)}, "us")
    compare("the same, with a keyword", {"intrinc": partial(gelu, x, y=y), "np.exp": partial(np.exp, x, out=y)}, "us")
    compare("the same, allocating", {"intrinc": partial(gelu, x), "np.exp": partial(np.exp, x)}, "us")
    for count in (1 << 10, 1 << 16, 1 << 18, 1 << 20, 1 << 22):
        threads(function("pow", "f64", "", count))


if __name__ == "__main__":
    main()
