"""Times equivalent spellings of a kernel against each other: `python benchmarks/suite/spellings.py`."""

import argparse
from functools import partial
from typing import NamedTuple

import numpy as np
from turns import best_times

import intrinc


class Family(NamedTuple):
    params: str
    shapes: dict
    bodies: list


def loop(head, *statements):
    return "\n".join([f"for {head}:", *(f"    {line}" for each in statements for line in each.split("\n"))])


def mapping(*expressions):
    return [loop("i in parallel(n)", f"y[i] = {expression}") for expression in expressions]


VECTORS, MATRICES = "x: f32[n], y: out[f32[n]]", "x: f32[m, n], y: out[f32[m, n]]"
FILTER = "x[c, i + k] * w[c, k]"
SCAN = ("total = 0.0", loop("j in range(n)", "total += x[i, j]", "y[i, j] = total"))


def families(n):
    rows = {"x": (n // 16, 16), "y": (n // 16, 16)}
    return {
        "identity": Family(
            VECTORS,
            {"x": n, "y": n},
            mapping(*(f"2 * x[{each}]" for each in ("i", "i32(i)", "u32(i)", "u64(i)", "i % n", "min(i, n - 1)"))),
        ),
        "reversed": Family(
            VECTORS,
            {"x": n, "y": n},
            mapping(*(f"x[{each}]" for each in ("n - 1 - i", "-i + n - 1", "n + ~i", "i32(n) - 1 - i32(i)"))),
        ),
        "strided": Family(
            "x: f32[2 * n], y: out[f32[n]]",
            {"x": 2 * n, "y": n},
            mapping(*(f"x[{each}]" for each in ("2 * i + 1", "(i << 1) + 1", "i + i + 1", "2 * i32(i) + 1"))),
        ),
        "stencil": Family(
            VECTORS,
            {"x": n, "y": n},
            mapping(
                "x[max(i - 1, 0)] + x[min(i + 1, n - 1)]",
                "x[i - 1 if i > 0 else 0] + x[i + 1 if n - i > 1 else i]",
                "x[max(i32(i) - 1, 0)] + x[min(i32(i) + 1, i32(n) - 1)]",
                "(x[i - 1] if i != 0 else x[0]) + (x[i + 1] if i + 1 < n else x[i])",
            ),
        ),
        "blocks": Family(
            "x: f32[n], s: f32[n], y: out[f32[n]]",
            {"x": n, "s": n, "y": n},
            mapping(*(f"x[i] * s[{each}]" for each in ("i // 32", "i >> 5", "i // 48", "i32(i) // 48", "i // 40"))),
        ),
        "short rows": Family(
            MATRICES,
            rows,
            [
                loop("i, j in parallel(m, n)", "y[i, j] = exp(x[i, j])"),
                loop("j, i in parallel(n, m)", "y[i, j] = exp(x[i, j])"),
                loop("i in parallel(m)", loop("j in parallel(n)", "y[i, j] = exp(x[i32(i), j])")),
            ],
        ),
        "whole sum": Family(
            "x: f32[m, n], flat: f32[m * n], y: out[f32[()]]",
            {"x": rows["x"], "flat": n, "y": ()},
            [
                "y[()] = sum(flat[k] for k in range(m * n))",
                "y[()] = sum(x[i, j] for i in range(m) for j in range(n))",
                "y[()] = sum(sum(flat[i * n + j] for j in range(n)) for i in range(m))",
            ],
        ),
        "filter": Family(
            "x: f32[C, n + 2], w: f32[C, 3], y: out[f32[n]]",
            {"x": (4, n + 2), "w": (4, 3), "y": n},
            [
                loop(
                    "i in parallel(n)",
                    "acc = 0.0",
                    loop("c in range(C)", loop("k in range(3)", f"acc += {FILTER}")),
                    "y[i] = acc",
                ),
                *mapping(f"sum({FILTER} for c in range(C) for k in range(3))"),
                *mapping(f"sum({FILTER} for k in range(3) for c in range(C))"),
            ],
        ),
        "mixture": Family(
            "x: f32[n], c: f32[K], y: out[f32[n]]",
            {"x": n, "c": 5, "y": n},
            [
                loop("i in parallel(n)", "acc = 0.0", loop("k in range(K)", "acc += exp(x[i] * c[k])"), "y[i] = acc"),
                *mapping("sum(exp(x[i] * c[k]) for k in range(K))"),
            ],
        ),
        "running sum": Family(
            MATRICES, {"x": (1, n), "y": (1, n)}, [loop("i in range(m)", *SCAN), loop("i in parallel(m)", *SCAN)]
        ),
    }


def runs_of(family, arch):
    random = np.random.default_rng(0)
    arrays = [random.random(shape, np.float32) for shape in family.shapes.values()]
    runs = {}
    for body in family.bodies:
        text = f"@kernel\ndef k({family.params}):\n" + "".join(f"    {line}\n" for line in body.split("\n"))
        kernel = intrinc.compile_source(text, "x86", arch=arch, threads=1).kernels["k"]
        kernel.use_trampoline()
        runs[" ".join(body.split())] = partial(kernel, *arrays)
    return runs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arch", default="native")
    parser.add_argument("--elements", type=int, default=65536, help="a multiple of 16")
    options = parser.parse_args()
    for name, family in families(options.elements).items():
        times = best_times(runs_of(family, options.arch))
        print(f"{name}: the slowest takes {max(times.values()) / min(times.values()):.2f} times the fastest")
        for body, seconds in times.items():
            print(f"  {seconds * 1e9 / options.elements:7.3f} ns  {body}")


if __name__ == "__main__":
    main()
