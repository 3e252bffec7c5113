"""What users wrote for 0.1.0, or stored from it, still works.

tests/released has that release's examples, its manual's programs, the files that it lowered, and its results. Run under
that release, this file wrote the last two.
"""

import inspect
import re
from pathlib import Path

import numpy as np
import pytest

import intrinc
from manuals import python_blocks, run_command, run_program, shown_commands

FOLDER = Path(__file__).parent / "released"
WRITTEN = sorted((FOLDER / "written").glob("*.ir"))
ARCHES = {"x86": "x86-64-v3", "nvptx": "sm_80", "metal": "metal3.1"}
SIZE = 12


def arguments_for(kernel):
    """Made from the signature alone. Every size is `SIZE`, and every integer is small."""
    generator, sizes, arguments = np.random.default_rng(0), {}, {}
    for name, parameter in inspect.signature(kernel).parameters.items():
        type, shape = re.fullmatch(r"(?:(?:in)?out\[)?(\w+)(?:\[(.*?)\])?\]?", parameter.annotation).groups()
        if name == "stream" or parameter.annotation.startswith("out"):
            continue
        dtype = {"bf16": "bfloat16", "bool": "bool"}.get(type) or f"{type[0]}{int(type[1:]) // 8}"
        sizes |= dict.fromkeys(re.findall(r"[A-Za-z_]\w*", shape or ""), SIZE)
        if shape is None:
            arguments[name] = SIZE if type[0] in "iu" else 0.5
        else:
            numbers = generator.uniform(
                0.1, 0.9 if "f" in type else 3, eval(f"({shape},)".replace("(),", ""), dict(sizes))
            )
            arguments[name] = np.asarray(numbers).astype(dtype)
    return arguments


def results_of(module):
    import ml_dtypes  # noqa: F401

    results = {}
    for name, kernel in module.kernels.items():
        arguments = arguments_for(kernel)
        returned = kernel(**arguments)
        arrays = [*(returned if isinstance(returned, tuple) else [returned]), *arguments.values()]
        results[name] = np.concatenate([each.astype(float).ravel() for each in arrays if isinstance(each, np.ndarray)])
    return results


def assert_as_released(module, path):
    """Last bits differ between targets, and with the order of a sum."""
    tolerance = 2**-7 if "f16" in path.read_text() else 2e-5
    recorded = np.load(FOLDER / "results.npz")
    for name, actual in results_of(module).items():
        expected = recorded[f"{path.name.partition('.')[0]} {name}"]
        np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance / 8, err_msg=name)


@pytest.mark.parametrize("path", WRITTEN, ids=lambda path: path.name)
def test_a_written_file(path):
    assert_as_released(intrinc.compile_file(path, "x86"), path)


@pytest.mark.parametrize("path", sorted((FOLDER / "lowered").glob("*.ir")), ids=lambda path: path.name)
def test_a_lowered_file(path):
    target = path.suffixes[0].removeprefix(".")
    assert_as_released(intrinc.compile_file(path, target, emulate=target != "x86"), path)


MANUAL = (FOLDER / "manual.md").read_text()


@pytest.fixture
def beside_the_examples(here):
    (here / "examples").symlink_to(FOLDER / "written")
    return here


@pytest.mark.parametrize("code", python_blocks(MANUAL), ids=lambda code: code.split()[1])
def test_a_program_in_the_manual(code, beside_the_examples):
    run_program(code, MANUAL, beside_the_examples)


@pytest.mark.parametrize("command, shown", shown_commands(MANUAL))
def test_a_command_in_the_manual(command, shown, here):
    run_command(command, shown, MANUAL, here)


def record():
    results = {}
    for path in WRITTEN:
        results |= {f"{path.stem} {name}": each for name, each in results_of(intrinc.compile_file(path, "x86")).items()}
        for target, arch in ARCHES.items():
            if not (target == "metal" and "f64" in path.read_text()):
                lowered = intrinc.compile_file(path, target, arch=arch).lowered
                (FOLDER / "lowered" / f"{path.stem}.{target}.ir").write_text(lowered)
    np.savez_compressed(FOLDER / "results.npz", **results)


if __name__ == "__main__":
    record()
