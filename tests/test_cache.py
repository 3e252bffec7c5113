"""The disk cache: when it serves, when it must not, and what it survives."""

import ctypes
import errno
import importlib
import json
import os
import shutil
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import intrinc
from intrinc import build
from intrinc.api import Output, Registry, Rules, f32, hookimpl, installed_plugins
from intrinc.cache import fingerprint, store
from intrinc.llvm import backend
from intrinc.runtime import trampoline
from intrinc_x86.target import X86
from support import ROOT, assert_same_bits, cli, compile_text, elementwise_source, kernel
from support import X86 as X86_MACHINES

DOUBLE = elementwise_source("a * 2.0", ["f32"], "f32")
EXP = elementwise_source("exp(a)", ["f32"], "f32")
SUM = """
@kernel
def total(x: f32[n], y: out[f32[1]]):
    y[0] = sum(x[i] * x[i] for i in range(n))
"""
GATHER = """
@kernel
def pick(x: f32[n], at: i64[m], y: out[f32[m]]):
    "Picks."
    for i in parallel(m):
        y[i] = x[at[i]]
"""
ONES = np.ones(3, np.float32)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.delenv("INTRINC_NO_CACHE")
    monkeypatch.delenv("INTRINC_VERIFY")
    monkeypatch.setenv("INTRINC_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def compiled(monkeypatch):
    """Grows by one for each compilation."""
    sources, start = [], build.start

    def counted(source, *args, **options):
        sources.append(source)
        return start(source, *args, **options)

    monkeypatch.setattr(build, "start", counted)
    return sources


@pytest.fixture
def is_hit(compiled):
    def is_hit(text=DOUBLE, target="x86", **options):
        before = len(compiled)
        for each in intrinc.compile_source(text, target, **options).kernels.values():
            each.load()
        return len(compiled) == before

    return is_hit


def python(script, *paths, **variables):
    variables["PYTHONPATH"] = os.pathsep.join([*map(str, paths), *sys.path])
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"} | variables
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


# Hits


def test_a_hit_neither_compiles_nor_calls_llvms_optimiser(is_hit, monkeypatch):
    assert not is_hit()
    monkeypatch.setattr(backend, "optimise", None)
    assert is_hit()
    assert intrinc.compile_source(DOUBLE, "x86").kernels["apply"](ONES).tolist() == [2, 2, 2]


def test_a_hit_is_a_whole_module(compiled):
    first = compile_text(GATHER)
    first.kernels["pick"].load()
    second = compile_text(GATHER)
    assert repr(second) == repr(first) and second.kernels["pick"].__doc__ == "Picks."
    faults = []
    for module in (first, second):
        with pytest.raises(intrinc.Error, match=r"kernel\.ir:6") as raised:
            module.kernels["pick"](ONES, np.array([7]))
        faults.append(str(raised.value))
    assert faults[0] == faults[1] and len(compiled) == 1
    assert (second.report, second.text, second.lowered) == (first.report, first.text, first.lowered)
    assert second.emit("obj") == first.emit("obj")
    assert second.report["kernels"][0].keys() == {"name", "symbol", "schedule", "remarks", "checks"}


def test_errors_are_raised_at_once_every_time(is_hit):
    is_hit()
    for _ in range(2):
        with pytest.raises(intrinc.Error, match="unknown-function"):
            compile_text(EXP.replace("exp", "nothing"))
        with pytest.raises(intrinc.Error, match="no option `colour`"):
            compile_text(DOUBLE, colour=1)
        with pytest.raises(intrinc.Error, match="unknown arch"):
            compile_text(DOUBLE, arch="z80")


@pytest.mark.parametrize("machine", X86_MACHINES)
def test_what_is_shown_written_cached_and_run_gives_the_same_bits(machine, compiled, tmp_path):
    module = compile_text(SUM, **machine)
    (tmp_path / "written.so").write_bytes(module.emit("so"))
    (tmp_path / "shown.s").write_text(module.text)
    subprocess.run(["cc", "-shared", "-o", "shown.so", "shown.s"], cwd=tmp_path, check=True)
    libraries = [ctypes.CDLL(str(tmp_path / name)) for name in ("written.so", "shown.so")]
    kernels = []
    for threads in (1, 2, 5):
        for _ in ("compiled", "cached"):
            kernels.append(kernel(SUM, threads=threads, **machine))
            kernels[-1].load()
    assert len(compiled) == 1 + 3
    kernels[1].use_trampoline()

    for length in (1, 31, 1000, 70_001, 3_000_017):
        x = np.random.default_rng(length).standard_normal(length, np.float32)
        expected = kernels[0](x)
        assert float(expected[0]) != np.square(x, dtype=np.float64).sum()
        for each in kernels[1:]:
            assert_same_bits(each(x), expected)
        for library in libraries:
            y = np.zeros(1, np.float32)
            assert library.total(x.ctypes, y.ctypes, ctypes.c_int64(length)) == 0
            assert_same_bits(y, expected)


def test_the_trampoline_is_cached(monkeypatch):
    for compiler in (trampoline.Compiled, None):
        monkeypatch.setattr(trampoline, "Compiled", compiler)
        trampoline.object_code.cache_clear()
        double = kernel(DOUBLE)
        double.use_trampoline()
        assert double(ONES).tolist() == [2, 2, 2] and len(store.entries()) == 2


# The key


@pytest.mark.parametrize(
    "change",
    [
        {"text": DOUBLE.replace("2.0", "3.0")},
        {"name": "other.ir"},
        {"arch": "x86-64"},
        {"max_ulp": 1},
        {"math": "portable"},
        {"fp_contract": "off"},
        {"symbol_prefix": "my_"},
        {"registry": Registry({name: each for name, each in installed_plugins().items() if name != "bf16"})},
    ],
    ids=lambda change: next(iter(change)),
)
def test_each_input_is_in_the_key(change, is_hit):
    assert [is_hit(), is_hit(**change), is_hit(), is_hit(**change)] == [False, False, True, True]


@pytest.mark.parametrize("name", ["host", "version"])
def test_the_cpu_and_llvm_are_in_the_key(name, monkeypatch):
    usual = fingerprint.toolchain()
    monkeypatch.setattr(backend, name, lambda: "another")
    assert fingerprint.toolchain.__wrapped__() != usual


def test_the_drivers_code_and_a_built_in_plugins_are_in_the_key(tmp_path):
    for package in ("driver/intrinc", "plugins/math/intrinc_math"):
        shutil.copytree(ROOT / package, tmp_path / "code" / os.path.basename(package))
    script = f"import intrinc; intrinc.compile_source({EXP!r}, 'x86').kernels['apply'].load()"
    counts = []
    for edited in (None, None, "intrinc/schedule/unroll.py", "intrinc_math/measured.json"):
        if edited:
            with (tmp_path / "code" / edited).open("a") as file:
                file.write("\n")
        python(script, tmp_path / "code")
        counts.append(len(store.entries()))
    assert counts == [1, 1, 2, 3]


PLUGIN = """
import os
from intrinc.api import Rules, f32, hookimpl
from numbers_of_mine import FACTOR

OFFSET = float(os.environ.get("OFFSET", 0))
rules = Rules()
rules.add("exp", f32, "mine", 0, expand=lambda x: x * FACTOR + OFFSET, max_ulp=1, evidence="sampled")

@hookimpl
def intrinc_rules():
    return rules
"""
WITH_PLUGIN = f"""
import numpy, intrinc, mine
from intrinc.api import Registry, installed_plugins
# meanwhile
registry = Registry(installed_plugins() | dict(mine=mine))
print(intrinc.compile_source({EXP!r}, "x86", registry=registry).kernels["apply"](numpy.ones(1, "f"))[0])
"""


@pytest.fixture
def plugin_folder(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    (tmp_path / "numbers_of_mine.py").write_text("FACTOR = 2.0")
    return tmp_path


def test_a_plugins_code_imports_and_settings_are_in_the_key(plugin_folder):
    assert [python(WITH_PLUGIN, plugin_folder) for _ in range(2)] == ["2.0", "2.0"]
    assert len(store.entries()) == 1
    (plugin_folder / "numbers_of_mine.py").write_text("FACTOR = 3.0")
    assert python(WITH_PLUGIN, plugin_folder) == "3.0"
    (plugin_folder / "mine.py").write_text(PLUGIN.replace("x * FACTOR", "x + FACTOR"))
    assert python(WITH_PLUGIN, plugin_folder) == "4.0"
    assert python(WITH_PLUGIN, plugin_folder, OFFSET="10") == "14.0"


def test_a_plugin_that_is_edited_while_it_runs_leaves_no_entry(plugin_folder):
    edit = f"open(mine.__file__, 'w').write({PLUGIN.replace('x * FACTOR', 'x + FACTOR')!r})"
    assert python(WITH_PLUGIN.replace("# meanwhile", edit), plugin_folder) == "2.0"
    assert not store.entries()
    assert python(WITH_PLUGIN, plugin_folder) == "3.0"


def test_a_rule_that_a_program_adds_to_a_plugin_leaves_no_entry(plugin_folder):
    added = "mine.rules.add('log', f32, 'more', 0, expand=lambda x: x, max_ulp=1, evidence='sampled')"
    python(WITH_PLUGIN.replace("# meanwhile", f"from intrinc.api import f32; {added}"), plugin_folder)
    assert not store.entries()


def test_a_plugin_that_is_built_at_run_time_is_never_cached():
    for factor in (2.0, 3.0):
        rules = Rules()
        rules.add("exp", f32, "mine", 0, expand=lambda x, by=factor: x * by, max_ulp=1, evidence="sampled")
        plugin = SimpleNamespace(intrinc_rules=hookimpl(lambda rules=rules: rules))
        assert kernel(EXP, registry=Registry(installed_plugins() | {"mine": plugin}))(ONES)[0] == factor
    assert not store.entries()


# Other targets


class FromFile(X86):
    """Its code is the text of the file that an option names, and it gives that as the result."""

    name, text_format, run_format = "from-file", "asm", "asm"
    options = {"table": "A file."}  # noqa: RUF012

    def emit(self, job, format):
        with open(job.options.get("table", os.devnull)) as file:
            return Output(file.read())

    def link(self, artifact, options):
        def entry(arguments, stream):
            arguments[1][:] = float(artifact.output.content or 0)
            return 0

        return {signature.name: entry for signature in artifact.signatures}


class OwnLoad(X86):
    name = "own-load"
    loads = []  # noqa: RUF012

    def load(self, job):
        self.loads.append(job)
        return super().load(job)


class NotPlainData(X86):
    name = "not-plain"

    def emit(self, job, format):
        return replace(super().emit(job, format), notes=[object()])


@hookimpl
def intrinc_targets():
    return [FromFile(), OwnLoad(), NotPlainData()]


@hookimpl
def intrinc_rules():
    x86 = importlib.import_module("intrinc_x86")
    return [replace(rule, target=target.name) for rule in x86.intrinc_rules() for target in intrinc_targets()]


@pytest.fixture(scope="module")
def registry():
    """This file is the plugin."""
    return Registry(installed_plugins() | {"targets": sys.modules[__name__]})


def test_a_file_that_an_option_names_is_in_the_key(registry, is_hit, compiled, tmp_path):
    options = {"target": "from-file", "registry": registry, "table": tmp_path / "table"}
    for number in ("1", "2"):
        options["table"].write_text(number)
        assert [is_hit(**options), is_hit(**options)] == [False, True]
        module = intrinc.compile_source(DOUBLE, **options)
        assert module.text == number and module.kernels["apply"](ONES)[0] == int(number)
    assert len(compiled) == 2


def test_a_library_that_no_option_names_is_not_cached(registry, is_hit):
    source = "@extern\ndef cbrtf(x: f32) -> f32: ...\n" + EXP.replace("exp", "cbrtf")
    assert [is_hit(source), is_hit(source)] == [False, True]
    assert not any(is_hit(source, "from-file", registry=registry) for _ in range(2))


def test_a_targets_own_load_is_never_bypassed(registry):
    for _ in range(2):
        assert kernel(DOUBLE, target="own-load", registry=registry)(ONES)[0] == 2
    assert len(OwnLoad.loads) == 2 and not store.entries()


def test_output_that_is_not_plain_data_still_runs(registry):
    assert kernel(DOUBLE, target="not-plain", registry=registry)(ONES)[0] == 2
    assert not store.entries()


# The folder


@pytest.mark.parametrize("switch", ["INTRINC_NO_CACHE", "INTRINC_VERIFY"])
def test_switching_it_off(switch, is_hit, monkeypatch):
    is_hit()
    monkeypatch.setenv(switch, "1")
    assert not is_hit() and not is_hit(EXP)
    assert len(store.entries()) == 1 and switch in cli("cache").output


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-1], lambda data: data[:-200] + b"\xff" + data[-199:]]
)
def test_a_damaged_entry_is_compiled_again(damage, is_hit, folder):
    is_hit()
    (entry,) = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [is_hit(), is_hit()] == [False, True]


def test_an_entry_serves_only_its_own_key(folder):
    first, second = store.key_of(1), store.key_of(2)
    store.write(first, b"one")
    shutil.copy(folder / f"{first}.intrinc", folder / f"{second}.intrinc")
    assert (store.read(first), store.read(second)) == (b"one", None)


def test_entries_are_private(is_hit, folder, monkeypatch):
    is_hit()
    (entry,) = folder.iterdir()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, entry)] == [0o700, 0o600]
    entry.chmod(0o666)
    assert [is_hit(), is_hit()] == [False, True]
    monkeypatch.setattr(os, "geteuid", lambda: entry.stat().st_uid + 1)
    assert not is_hit()


def test_a_folder_that_cannot_be_made_means_no_caching(folder):
    folder.write_text("a file")
    assert kernel(DOUBLE)(ONES)[0] == 2
    assert "cannot show the cache" in cli("cache", status=1).output


def test_a_full_disk_means_no_caching(folder, monkeypatch):
    def full(*paths):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", full)
    assert kernel(DOUBLE)(ONES)[0] == 2
    assert not list(folder.iterdir())


def test_the_default_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("INTRINC_CACHE_DIR")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", "relative")
    assert store.folder().is_relative_to(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "xdg"))
    assert store.folder() == tmp_path / "xdg/intrinc"


@pytest.mark.parametrize("limit, value", [("MOST_ENTRIES", 3), ("MOST_BYTES", 3500)])
def test_the_least_recently_used_go_first(limit, value, folder, monkeypatch):
    monkeypatch.setattr(store, limit, value)
    keys = [store.key_of(number) for number in range(4)]
    for time, key in enumerate(keys[:3]):
        store.write(key, bytes(1000))
        os.utime(folder / f"{key}.intrinc", (time, time))
    store.read(keys[0])
    store.write(keys[3], bytes(1000))
    assert [bool(store.read(key)) for key in keys] == [True, False, True, True]


def test_many_processes_write_read_evict_and_clear_at_once(folder):
    script = """
import os
from intrinc.cache import store
store.MOST_ENTRIES, hits = 3, 0
for step in range(300):
    key = store.key_of(step % 5)
    store.write(key, bytes([os.getpid() % 256]) * 50_000)
    if (content := store.read(key)) is not None:
        assert content == content[:1] * 50_000
        hits += 1
    if step % 50 == 25:
        store.clear()
print(hits)
"""
    with ThreadPoolExecutor(4) as pool:
        assert all(int(hits) > 0 for hits in pool.map(python, [script] * 4))
    assert len(list(folder.iterdir())) <= 3


def test_the_commands(here, folder, compiled):
    (here / "k.ir").write_text(DOUBLE)
    np.save("x.npy", ONES)
    assert json.loads(cli("cache", "--json").output)["entries"] == 0
    for _ in range(2):
        assert "[2., 2., 2.]" in cli("run", "-t", "x86", "k.ir", "all_a=x.npy").output
    assert "entries  1 " in cli("cache").output
    cli("bench", "-t", "x86", "k.ir", "n=8")
    assert len(compiled) == 1
    (folder / "notes.txt").write_text("mine")
    assert "removed" in cli("cache", "clear").output
    assert [path.name for path in folder.iterdir()] == ["notes.txt"]
