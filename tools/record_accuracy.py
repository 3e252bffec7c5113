"""Measures the inexact rules on AVX-512 and records the results: `python tools/record_accuracy.py [OP...] [--type T]`.

Everything takes about half an hour on two cores. The records of whatever is not named are kept. On a CPU with
only AVX2, the rules run on `avx512_model.py`, and their records are marked as modelled.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import avx512_model
from intrinc.api import BUILTIN_OPS
from intrinc_x86.machines import cpu

RECORD = Path(__file__).parent.parent / "plugins/math/intrinc_math/measured.json"
ARCH = "x86-64-v4"
SAMPLES = 200_000
SEARCH = 1_000_000
# MPFR judges every input of a special function, and slowly.
SPECIAL_SAMPLES = 20_000
SPECIAL_SEARCH = 400_000
FIELDS = ("op", "type", "rule", "measured_ulp", "worst_input", "inputs", "exhaustive")
INEXACT = [op.name for op in BUILTIN_OPS if op.accuracy == "budget"]
SPECIAL = [op.name for op in BUILTIN_OPS if op.family == "special"]
ELEMENTARY = [name for name in INEXACT if name not in SPECIAL]


def read_records() -> list[dict]:
    return json.loads(RECORD.read_text())


def may_use_estimate(row: dict) -> bool:
    """Whether the row may depend on the CPU's estimate of rsqrt, which x86 defines only by its error."""
    return row["op"] == "rsqrt" or row["rule"] == "pow_to_rsqrt"


def merge(rows: list[dict], is_modelled: bool) -> None:
    def is_measurable(row: dict) -> bool:
        return not (is_modelled and may_use_estimate(row))

    inexact = [row for row in rows if row["op"] in INEXACT and "f" in row["type"] and is_measurable(row)]
    mark = {"modelled": True} if is_modelled else {}
    fresh = [{field: row[field] for field in FIELDS} | mark for row in inexact]
    replaced = {(row["op"], row["type"]) for row in fresh}
    kept = [row for row in read_records() if (row["op"], row["type"]) not in replaced or not is_measurable(row)]
    records = [*kept, *fresh]
    records.sort(key=lambda row: (INEXACT.index(row["op"]), row["type"], row["rule"]))
    RECORD.write_text("[\n" + ",\n".join(map(json.dumps, records)) + "\n]\n")


def measure(ops: list[str], types: list[str], samples: int, search: int) -> int:
    """Records these ops, and gives the exit status of `verify`."""
    is_modelled = not cpu(ARCH).extensions <= cpu("native").extensions
    command = [sys.executable, "-m", "intrinc", "verify", "--exhaustive", "--json"]
    if is_modelled:
        command += ["--plugin", avx512_model.__file__, "--target", avx512_model.NAME]
    else:
        command += ["--target", "x86", "--arch", ARCH]
    command += ["--samples", str(samples), "--search", str(search)]
    command += [*ops, *(f"--type={type}" for type in types)]
    verified = subprocess.run(command, stdout=subprocess.PIPE)
    merge(json.loads(verified.stdout), is_modelled)
    return verified.returncode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ops", nargs="*", default=INEXACT)
    parser.add_argument("--type", action="append", default=[])
    arguments = parser.parse_args()
    statuses = []
    if elementary := [name for name in arguments.ops if name in ELEMENTARY]:
        statuses.append(measure(elementary, arguments.type, SAMPLES, SEARCH))
    if special := [name for name in arguments.ops if name in SPECIAL]:
        statuses.append(measure(special, arguments.type, SPECIAL_SAMPLES, SPECIAL_SEARCH))
    sys.exit(max(statuses))


if __name__ == "__main__":
    main()
