"""Random kernels against the reference interpreter, bit for bit, on arrays that lie against guard pages."""

import random
import re

import hypothesis
import numpy as np
import pytest
from hypothesis import strategies

import intrinc
from guards import Guarded
from interpreter import Stopped, interpret
from intrinc.compiler import Compilation
from intrinc.errors import Source
from intrinc.registry import installed
from programs import generate, random_arguments
from support import MACHINES, assert_same_bits, compile_text, on_every_machine

KERNELS_IN_A_MODULE = 10


def pytest_generate_tests(metafunc):
    if "batch" in metafunc.fixturenames:
        count = -(-metafunc.config.getoption("--programs") // KERNELS_IN_A_MODULE)
        metafunc.parametrize("batch", range(count))


def small_sizes(generator):
    """A few long rows, near a whole number of vectors; and many short ones."""
    near = max(generator.choice([16, 32, 64, 128, 192, 256, 320, 512]) + generator.integers(-3, 18), 0)
    short = generator.choice([0, 1, 2, 3, 3, 4, 5, 7, 8, 9, 15])
    return [
        {"m": int(generator.integers(1, 2 + 128 // near)), "n": int(near)},
        {"m": int(generator.integers(0, 2 + 140 // max(short, 2))), "n": int(short)},
    ]


def large_sizes(generator, machine):
    """Enough for several threads, or for several blocks."""
    elements = 20_000 if machine.get("emulate") else 2**21
    n = int(generator.choice([3, 37, 2100, elements // 2, elements]) + generator.integers(0, 70) // 2 * 2)
    return [{"m": elements // n + 1, "n": n}]


def check(program, run, arguments, expected, generator, shared):
    """`shared` has the position of an output for that of an input, if they are to be the same array."""
    gaps = generator.choice([0, 0, 0, 1, 2, 3, 5, 8, 17], len(arguments))
    guarded = {
        position: Guarded(each, generator.random() < 0.5, int(gaps[position]))
        for position, each in enumerate(arguments)
        if isinstance(each, np.ndarray)
    }
    placed = [guarded[position].array if position in guarded else each for position, each in enumerate(arguments)]
    for input, output in shared.items():
        placed[input] = placed[output]
    if expected is None:
        with pytest.raises(intrinc.Error, match="stopped"):
            run(*placed)
    else:
        run(*placed)
    for position, each in guarded.items():
        each.assert_untouched_around()
        if expected is not None:
            assert_same_bits(each.array, expected[position], program.parameters[position].name)


def pair_to_share(program, run, arguments, generator):
    """Half of the time, an input and an output that may be one array."""
    positions = {each.name: position for position, each in enumerate(program.parameters)}
    for pair in run.signature.in_place:
        input, output = positions[pair.input], positions[pair.output]
        is_alike = (arguments[input].dtype, arguments[input].shape) == (
            arguments[output].dtype,
            arguments[output].shape,
        )
        if is_alike and generator.random() < 0.5:
            return {input: output}
    return {}


def compare(program, runs, all_sizes, generator, serial=None):
    """The reference is the interpreter, or on sizes too large for it, the same kernel with no parallel loop."""
    for sizes in all_sizes:
        arguments = random_arguments(program, sizes, generator)
        shared = pair_to_share(program, next(iter(runs.values())), arguments, generator)
        for input, output in shared.items():
            arguments[input] = arguments[output].copy()
        expected = [each.copy() for each in arguments]
        try:
            serial(*expected) if serial else interpret(program.text, program.name, expected, sizes)
        except (Stopped, intrinc.Error) as error:
            assert isinstance(error, Stopped) or "stopped" in str(error)
            expected = None
        for label, run in runs.items():
            try:
                check(program, run, arguments, expected, generator, shared)
            except BaseException as error:
                error.add_note(f"{label}, with {sizes}, sharing {shared}:\n{program.text}")
                raise


def compiled(text, machine):
    return compile_text(text, fp_contract="off", **machine, **{"threads": 3} if machine["target"] == "x86" else {})


@on_every_machine
def test_random_kernels_mean_what_the_interpreter_says(machine, batch, request):
    """Every fourth module is printed and read back first. One kernel in each also runs on large arrays."""
    seed = f"{request.config.getoption('--seed')} {batch} {sorted(machine.items())}"
    source = random.Random(seed)
    without = ["f64"] if machine["target"] == "metal" else []
    programs = [generate(source, f"k{number}", without) for number in range(KERNELS_IN_A_MODULE)]
    module = compiled("".join(program.text for program in programs), machine)
    if batch % 4 == 1:
        module = compiled(module.lowered, machine)
    generator = np.random.default_rng(source.getrandbits(64))
    for program in programs:
        compare(program, {seed: module.kernels[program.name]}, small_sizes(generator), generator)
    program = min(programs[:3], key=lambda each: len(each.text))
    serial = compile_text(without_parallel_loops(program.text), fp_contract="off", threads=1).kernels[program.name]
    compare(program, {seed: module.kernels[program.name]}, large_sizes(generator, machine), generator, serial)


def without_parallel_loops(text):
    """Each becomes one `range` loop, in which `continue` means the same."""

    def serial(match):
        margin, indices, extents = match[1], match[2].split(", "), match[3].split(", ")
        count = f"{indices[0]}_count"
        places = [f"{count} // ({' * '.join(['1', *extents[k + 1 :]])}) % {extents[k]}" for k in range(len(indices))]
        return f"{margin}for {count} in range({' * '.join(extents)}):\n{margin}    {match[2]} = {', '.join(places)}"

    return re.sub(r"^( *)for (.*) in parallel\((.*)\):$", serial, text, flags=re.MULTILINE)


@hypothesis.settings(max_examples=8, suppress_health_check=list(hypothesis.HealthCheck))
@hypothesis.given(strategies.randoms().map(generate), strategies.integers(0, 2**32))
def test_every_machine_and_every_printed_form_agree(program, seed):
    """One kernel at a time, so that Hypothesis can shrink a failure."""
    runs = {}
    for machine in MACHINES:
        (options,) = machine.values
        if not any(mark.args[0] for mark in machine.marks) and not (
            options["target"] == "metal" and "f64" in program.text
        ):
            runs[machine.id] = compiled(program.text, options).kernels[program.name]
    compilation = Compilation(Source("kernel.ir", program.text), installed(), "x86", to_run=True, fp_contract="off")
    for label, text in [next(compilation.traced_texts()), ("lowered", compilation.lowered_text)]:
        runs[label] = compile_text(text).kernels[program.name]
    generator = np.random.default_rng(seed)
    compare(program, runs, small_sizes(generator), generator)
