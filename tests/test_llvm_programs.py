"""LLVM input as a whole program: its constructors, its functions' CPUs, its older spellings and its object format."""

import ctypes
import re
import struct
import subprocess
import sys
from types import SimpleNamespace

import llvmlite.binding as llvm
import numpy as np
import pytest

import intrinc
from intrinc.api import Machine, Registry, Rules, hookimpl, installed_plugins
from intrinc.api.cpu import CpuTarget
from intrinc.api.llvm import BackEnd, add_llvm_basics
from intrinc_x86.machines import cpu
from support import cli
from test_llvm_input import DATA, X, aligned, assert_within, call, compiled, failure, mapped

V3 = {"target": "x86", "arch": "x86-64-v3"}
LONG = ctypes.c_int64


def instructions(module):
    """Each function's assembly, followed by that of the private functions that it calls."""
    own = dict(
        re.findall(r'^\t\.type\t"?([\w.$]+)"?,@function\n(.*?)^\.Lfunc_end', module.text, re.MULTILINE | re.DOTALL)
    )

    def with_callees(name):
        callees = set(re.findall(r'\t(?:callq|j\w+)\t"?([\w.$]+)', own[name])) & own.keys() - {name}
        return own[name] + "".join(map(with_callees, callees))

    return {name: with_callees(name) for name in own}


def run_python(program):
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_constructors_and_destructors_are_in_the_sections_that_every_linker_runs():
    module = compiled("lifetime.ll")
    sections = {each.name() or b"" for each in llvm.ObjectFileRef.from_data(module.emit("obj")).sections()}
    assert {b".init_array", b".init_array.00101", b".init_array.02000", b".fini_array.00101"} <= sections
    assert not any(name.startswith((b".ctors", b".dtors")) for name in sections)
    assert '.init_array,"awG",@init_array,in_a_comdat,comdat' in module.text
    assert "@llvm.global_ctors" in module.lowered


@pytest.mark.parametrize("format, output", [("obj", "lifetime.o"), ("asm", "lifetime.s"), ("so", "./lifetime.so")])
def test_a_program_runs_constructors_and_destructors_in_order(format, output, here):
    (here / "main.cpp").write_text('extern "C" long size(); int main() { return size(); }')
    cli("compile", "-t", "x86", "--arch", "x86-64", "--emit", format, DATA / "lifetime.ll")
    subprocess.run(["g++", "main.cpp", output, "-lstdc++", "-o", "main"], check=True)
    done = subprocess.run(["./main"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (3, "abcxyz")


@pytest.mark.parametrize("ending, expected", [("del module, size, count; gc.collect()", "xyz."), ("", ".xyz")])
def test_function_runs_constructors_first_and_destructors_last(ending, expected):
    program = f"""if True:
        import ctypes, gc, os, intrinc
        from concurrent.futures import ThreadPoolExecutor
        module = intrinc.compile_file({str(DATA / "lifetime.ll")!r}, "x86")
        size, count = module.function("size", ctypes.c_long), module.function("count_calls", ctypes.c_long)
        with ThreadPoolExecutor() as other_thread:
            print(size(), count(), count(), other_thread.submit(count).result(), end="", flush=True)
        {ending}
        os.write(1, b".")
    """
    assert run_python(program) == "abc3 1 2 1" + expected


CONSTRUCTOR = """
    @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @set, ptr null }]
    @value = global i64 0
    define internal void @set() { store volatile i64 7, ptr @value ret void }
    define i64 @get() { %value = load i64, ptr @value ret i64 %value }
"""


def test_a_constructor_that_cannot_run_is_an_error(monkeypatch):
    assert compiled(CONSTRUCTOR).function("get", LONG)() == 7
    assert failure(CONSTRUCTOR, {"target": "nvptx"}).startswith("module.ll:2:5: error: nothing would run")
    assert "value = 7" in compiled(CONSTRUCTOR.replace("volatile", ""), {"target": "nvptx"}).text
    monkeypatch.setenv("CC", "no-such-compiler")
    with pytest.raises(intrinc.Error, match=r"constructors.*needs a C compiler"):
        compiled(CONSTRUCTOR).function("get", LONG)


def test_a_module_with_a_constructor_keeps_its_own_definitions():
    """The C library has a `timezone` too."""
    text = CONSTRUCTOR.replace("@value", "@timezone").replace("store volatile i64 7, ptr @timezone", "fence seq_cst")
    assert compiled(text.replace("global i64 0", "global i64 41")).function("get", LONG)() == 41


def test_a_program_and_a_shared_library_see_the_same_variable(here):
    (here / "main.c").write_text("extern long value; long get(void); int main(void) { value += 2; return get(); }")
    (here / "module.so").write_bytes(compiled(CONSTRUCTOR.replace("= global", "= dso_local global")).emit("so"))
    subprocess.run(["cc", "main.c", "./module.so", "-o", "main"], check=True)
    assert subprocess.run(["./main"]).returncode == 9


def test_function_finds_the_compilers_own_library():
    text = (
        "define i64 @f(i64 %x) { %a = zext i64 %x to i128 %b = udiv i128 -1, %a %c = trunc i128 %b to i64 ret i64 %c }"
    )
    program = f"""if True:
        import ctypes, intrinc
        print(intrinc.compile_source({text!r}, "x86").function("f", ctypes.c_uint64, ctypes.c_uint64)(7))
    """
    assert int(run_python(program)) == (2**128 - 1) // 7 % 2**64


def test_a_function_keeps_its_target_attribute():
    module = compiled("features.ll", V3)
    code = instructions(module)
    assert "vrcp14ps" in code["reciprocals"] and "zmm" in code["doubled"]
    assert "ymm" in code["plain"] and "zmm" not in code["plain"]
    assert "mulps" in code["restricted"] and not re.search(r"\tv\w+\t", code["restricted"])
    assert any("own, on top of x86-64-v3: `doubled`" in note for note in module.report["notes"])


def test_a_function_that_this_cpu_cannot_run_is_refused():
    module = compiled("features.ll")
    assert_within(mapped(module, "restricted", X), np.exp(X.astype(np.float64)))
    if "xop" in cpu("native").extensions:
        pytest.skip("this CPU has XOP")
    with pytest.raises(intrinc.Error, match=r"cannot run `only_on_bulldozer`: it lacks .*xop"):
        module.function("only_on_bulldozer", None)


def test_a_modules_features_are_kept_where_its_intrinsics_need_them():
    module = compiled("aes.ll", {"target": "x86", "arch": "x86-64"})
    assert "\taesenclast\t" in module.text
    if "aes" not in cpu("native").extensions:
        pytest.skip("this CPU lacks aes")
    state, key = aligned(np.zeros(16, np.uint8)), aligned(np.arange(16, dtype=np.uint8))
    call(module, "last_round", state, key)
    assert state.tolist() == [0x63 ^ byte for byte in range(16)]


def test_arch_replaces_the_features_that_a_module_does_not_need():
    code = instructions(compiled("skylake.ll", {"target": "x86", "arch": "x86-64"}))["estimate"]
    assert "\trcpps\t" in code and not re.search(r"\tv\w+\t", code)


@pytest.mark.parametrize("file", ["clones.ll", "clones_14.ll"])
def test_each_clone_is_compiled_for_its_own_cpu(file):
    module = compiled(file, V3)
    code = {re.sub(r"\.\d+$", "", name): text for name, text in instructions(module).items()}
    assert not re.search(r"\t(?:v\w+|round\w+|blend\w+|s[ah][lr]x\w|mulx\w)\t", code["cloned.default"])
    assert "ymm" in code["cloned.avx2"] and not re.search("zmm|vfn?madd", code["cloned.avx2"])
    assert "zmm" in code["cloned.avx512f"]
    assert "vfmadd" in code["plain"]
    assert {each["kernel"].split(".")[0] for each in module.report["lowerings"]} == {"cloned", "helper", "plain"}


@pytest.mark.parametrize("file, resolved", [("clones.ll", "cloned"), ("clones_14.ll", "cloned.ifunc")])
def test_clones_run(file, resolved):
    module, exact = compiled(file), X.astype(np.float64)
    for name in (resolved, "through_the_resolver", "cloned.default.2"):
        assert_within(mapped(module, name, X), np.concatenate([np.tanh(exact[:1]), np.sin(exact[1:])]))


@pytest.mark.parametrize("file", ["old_text_14.ll", "old_text.ll"])
def test_older_text(file):
    module = compiled(file)

    def result(name, *args):
        return module.function(name, LONG, *[LONG] * len(args))(*args)

    address = result("address")
    assert result("virtual_call") == 3
    assert (result("low_bits"), result("nested"), result("arithmetic")) == ((address + 5) % 4096, 1, address * 3 // 7)
    start = address >> 28
    assert (result("in_a_phi", 0), result("in_a_phi", 1)) == (start, start * start)
    assert (result("asm_goto", 0), result("asm_goto", 1)) == (10, 20)
    assert result("mmx", 0x0181) == 0x0202
    assert module.function("words", ctypes.c_char_p)() == b"inrange i32 x86_mmx zext (i1 true to i8)"


def test_an_error_after_older_text_keeps_its_line():
    text = "@g = global i8 0\ndefine i64 @f() {\nentry:\n  %a = add i64 and (i64 ptrtoint (ptr @g to i64), i64 7), 1\n"
    assert failure(text + "  ret i64 %b\n}").startswith("module.ll:5:11:")


def test_older_text_with_windows_line_ends():
    text = (DATA / "old_text_14.ll").read_text().replace("\n", "\r\n")
    assert compiled(text).function("nested", LONG)() == 1


@pytest.mark.parametrize("body", ["; and (\n}", "  ret i64 and (", "  ret i64 and ()\n}", "define i64 @g() {\n" * 3])
def test_broken_older_text_is_a_located_error(body):
    assert re.match(r"module.ll:[23]:\d+: error: ", failure("define i64 @f() {\n" + body))


def plugin_for(triple):
    class Other(CpuTarget):
        name, summary, arches = "other", "a target with another object format", ("any",)

        def machine(self, arch, to_run):
            return Machine("any", frozenset())

        def back_end(self, job):
            return BackEnd(triple, "mvp" if "wasm" in triple else "", "", "other", 128)

    rules = Rules(target="other")
    add_llvm_basics(rules)
    return SimpleNamespace(intrinc_targets=hookimpl(lambda: [Other()]), intrinc_rules=hookimpl(lambda: rules))


@pytest.mark.parametrize(
    "triple, magic",
    [
        ("arm64-apple-macosx14.0", struct.pack("<I", 0xFEEDFACF)),
        ("x86_64-apple-macosx14.0", struct.pack("<I", 0xFEEDFACF)),
        ("x86_64-pc-windows-msvc", struct.pack("<H", 0x8664)),
        ("i686-pc-windows-msvc", struct.pack("<H", 0x14C)),
        ("wasm32-unknown-unknown", b"\0asm"),
        ("wasm64-unknown-unknown", b"\0asm"),
        ("i686-unknown-linux-gnu", b"\x7fELF\1\1"),
        ("s390x-unknown-linux-gnu", b"\x7fELF\2\2"),
    ],
)
def test_unresolved_symbols_in_each_object_format(triple, magic):
    text = """
        @outside_variable = external global float
        @inside = global float 1.0
        declare float @expf(float)
        declare float @j0f(float)
        declare void @_a_name_of_more_than_eight_letters(ptr)
        declare void @never_called()
        define float @f(ptr %to, ptr %from, i32 %bytes) {
          %slot = alloca float
          call void @llvm.memmove.p0.p0.i32(ptr %to, ptr %from, i32 %bytes, i1 false)
          call void @_a_name_of_more_than_eight_letters(ptr %slot)
          %x = load float, ptr @outside_variable
          %y = call float @expf(float %x)
          %z = call float @j0f(float %y)
          ret float %z
        }
    """
    registry = Registry(installed_plugins() | {"other": plugin_for(triple)})
    module = compiled(text, {"target": "other"}, registry=registry)
    assert module.emit("obj").startswith(magic)
    assert module.report["unresolved"] == [
        "_a_name_of_more_than_eight_letters",
        "j0f",
        "memmove",
        "outside_variable",
    ]
