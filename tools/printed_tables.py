"""The manual's tables for the benchmarks that print text, from what they printed into benchmarks/results."""

import re
import statistics

from benchmark_tables import RESULTS

NUMBER = r"(\d[\d,]*\.?\d*(?:e[-+]\d+)?)"


def found(name, pattern):
    """The groups of each matching line. `#` stands for a number."""
    text = (RESULTS / f"{name}.txt").read_text()
    matches = [match.groups() for match in re.finditer(f"^{pattern.replace('#', NUMBER)}", text, re.MULTILINE)]
    assert matches, f"{name}.txt has no line like {pattern}"
    return matches


def only(name, pattern):
    (groups,) = found(name, pattern)
    return groups


def summary(ratios):
    """Of names and their ratios."""
    ratios = {name.strip(): float(ratio) for name, ratio in ratios}
    worst, best = min(ratios, key=ratios.get), max(ratios, key=ratios.get)
    mean = statistics.geometric_mean(ratios.values())
    return f"**{mean:.2f}** on average, from {ratios[worst]:.2f} (`{worst}`) to {ratios[best]:.2f} (`{best}`)"


def programs():
    training = r"(\w+ \(.*\) \S+) +intrinc .*{} [\d,.]+ us \(#x\)"
    compiled, eager = (summary(found("hosts", training.format(peer))) for peer in (r"torch\.compile", "eager"))
    decoder = found("hosts", r"SmolLM2-135M, # tokens .*eager .*?\(#x\), torch.compile .*?\(#x\)")
    calls = found("hosts", r"call of (\w+) +eager # us .*intrinc # us")
    slowest_view = max((ratio for (ratio,) in found("hosts", r".* on cache.*view .*\(#x\)")), key=float)
    (strided,) = only("hosts", r"gelu's ufunc .*strided .*?\(#x\)")
    return [
        [
            "`gallery.py`",
            "Eight kernels of language models, against the better of eager and compiled PyTorch",
            summary(found("gallery", r"(.*?)(?: +\d+){3} +#x")),
        ],
        [
            "`hosts.py training`",
            "Four activations, forward and backward, in two types and three sizes, against `torch.compile`",
            compiled,
        ],
        ["", "The same, against eager PyTorch's own operators", eager],
        [
            "`hosts.py decoder`",
            "SmolLM2-135M with its norms, RoPE and activations swapped. Matrix products take most of the time",
            ". ".join(
                f"At length {count}, {plain} times eager and {graph} times `torch.compile`"
                for count, plain, graph in decoder
            ),
        ],
        [
            "`hosts.py calls`",
            "A call on a small tensor",
            ". ".join(f"`{name}`: {ours} µs, beside eager's {theirs}" for name, theirs, ours in calls),
        ],
        [
            "`hosts.py views`",
            "A slice of a cache, against a packed copy",
            f"At most {slowest_view} times as long. A ufunc on every second element takes {strided} times",
        ],
        [
            "`numba_programs.py`",
            "Ten unchanged [Numba](numba.md) programs, against Numba's own math",
            summary(found("numba_programs", r"(\w+)(?: +[\d.]+){2} +#x")),
        ],
    ]


def overheads():
    def pair(title, unit):
        return [
            f"{float(each):g} {unit}" for each in only("overheads", f"{title} +\\w+ # {unit.replace('µ', 'u')}, \\S+ #")
        ]

    def row(label, title, unit, peer):
        ours, theirs = pair(title, unit)
        return [label, ours, f"{peer}: {theirs}"]

    def growth(what, count):
        return ", ".join(
            f"{ratio} for {target}" for target, ratio in found("overheads", rf"{what}, (\w+) .* {count}: \S+ s \(#x\)")
        )

    threads = found("overheads", r"threads, pow_f64 on # .*: #x")
    return [
        row("A cold `intrinc compile --target nvptx` of GELU, with its report", "a cold compile", "ms", "`nvcc -ptx`"),
        row("A further kernel in the same process", "a further kernel", "ms", "NVRTC"),
        row("A process's first x86 kernel, from the cache, with the imports", "the first start", "ms", "Compiled"),
        row("A further x86 kernel, from the cache to the end of its first call", "a further start", "ms", "Compiled"),
        row("`gelu_f32(x, y)` from Python on 8 elements", "a call on 8 elements", "µs", "`np.exp(x, y)`"),
        row("`gelu_f32(x, y=y)`", "the same, with a keyword", "µs", "`np.exp(x, out=y)`"),
        row("`gelu_f32(x)`, which allocates its output", "the same, allocating", "µs", "`np.exp(x)`"),
        [
            "Two threads on `pow` in f64: times as fast",
            ", ".join(f"{ratio} on {count}" for count, ratio in threads),
            "One thread",
        ],
        ["Compiling 100 kernels: times as long", growth("kernels", 100), "10 kernels"],
        ["Compiling 10,000 statements: times as long", growth("statements", 10000), "1,000 statements"],
    ]


def awkward_inputs():
    rows = found("inputs", r"(\w+_f\d\d)((?: +[\d.]+)+)")
    slowest = {name: max(map(float, ratios.split())) for name, ratios in rows}
    ranked = sorted(slowest.items(), key=lambda item: -item[1])
    mild = [ratio for ratio in slowest.values() if ratio <= 2.5]
    return [[str(len(slowest)), str(len(mild)), ", ".join(f"`{name}`: {ratio:.1f}" for name, ratio in ranked[:5])]]


def printed_tables():
    """By name, each table's headers and rows."""
    loops = found("llvm_input", r"(\w+)(?: +[\d.]+){2} +#x +(\w+)")
    families = found("spellings", r"([\w ]+): the slowest takes #")
    instructions = found("gpu_instructions", r"(\w+) +# +#")
    return {
        "speed-in-programs": (["Script", "What it times", "Speed"], programs()),
        "speed-of-inputs": (["Functions and types", "At most 2.5 times as long", "The worst"], awkward_inputs()),
        "speed-of-spellings": (["Family", "The slowest over the fastest"], families),
        "speed-of-llvm-input": (["Loop", "Ratio", "clang calls"], [[f"`{name}`", *rest] for name, *rest in loops]),
        "gpu-instructions": (
            ["Instructions for an element", "intrinc", "nvcc"],
            [[f"`{name}`", *counts] for name, *counts in instructions],
        ),
        "overheads": (["", "intrinc", "Beside it"], overheads()),
    }
