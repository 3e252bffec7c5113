"""The Python interface: compile a file, then call its kernels."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from intrinc.artifact.artifact import Output
from intrinc.compiler import Compilation
from intrinc.errors import Error, Source, did_you_mean
from intrinc.foreign.source import Bitcode, as_source, is_bitcode, is_llvm, read_any
from intrinc.registry import Registry, installed
from intrinc.report.data import Report
from intrinc.runtime.compile_lock import compiling
from intrinc.target import Entry

if TYPE_CHECKING:
    from intrinc.foreign.compilation import ForeignCompilation
    from intrinc.runtime.kernel import CompiledKernel

_Made = TypeVar("_Made")


class _NoSuchKernel(Error, KeyError):
    pass


class _Kernels(dict[str, "CompiledKernel"]):
    def __missing__(self, name: str) -> CompiledKernel:
        advice = did_you_mean(str(name), self) or f"the kernels are {', '.join(self)}"
        raise _NoSuchKernel("argument", f"there is no kernel `{name}`", help=advice)


class _MadeOnce(Generic[_Made]):
    """A cached property that is made while `compiling`.

    In Python 3.11, `functools.cached_property` holds a lock of its own meanwhile, which a forked child could inherit.
    """

    def __init__(self, make: Callable[[Module], _Made]) -> None:
        self._make, self.__doc__ = make, make.__doc__

    def __get__(self, module: Module | None, owner: type) -> _Made:
        if module is None:
            return cast(_Made, self)
        name, attributes = self._make.__name__, vars(module)
        with compiling():
            if name not in attributes:
                attributes[name] = self._make(module)
        return cast(_Made, attributes[name])


class _Loader:
    """Makes machine code on first use. It is apart from `Module` so that no cycle keeps that code alive."""

    def __init__(self, compilation: Compilation) -> None:
        self._compilation = compilation
        self._entries: Mapping[str, Entry] | None = None

    def entry(self, name: str) -> Entry:
        if self._entries is None:
            with compiling():
                self._entries = self._entries or self._compilation.load()
        return self._entries[name]


class Module:
    """One file of kernels or of LLVM IR, checked and lowered. Machine code is made when it is first needed."""

    def __init__(self, compilation: Compilation | ForeignCompilation) -> None:
        self._compilation = compilation

    def __repr__(self) -> str:
        settings, names = self._compilation.settings, (kernel.name for kernel in self._compilation.job.kernels)
        return f"<module for {settings.target} ({settings.arch}): {', '.join(names) or 'LLVM IR'}>"

    @_MadeOnce
    def kernels(self) -> Mapping[str, CompiledKernel]:
        from intrinc.artifact.describe import signature_of
        from intrinc.runtime.kernel import CompiledKernel

        if not isinstance(self._compilation, Compilation):
            raise Error("argument", "LLVM IR does not describe its arrays", help="call it through `module.function`")
        loader, kernels = _Loader(self._compilation), self._compilation.job.kernels
        on_device = self._compilation.target.takes_device_arrays and not self._compilation.job.options.get("emulate")
        return _Kernels(
            (kernel.name, CompiledKernel(signature_of(kernel), partial(loader.entry, kernel.name), on_device))
            for kernel in kernels
        )

    @compiling()
    def function(self, name: str, result: Any, *params: Any) -> Callable[..., Any]:
        """A function that LLVM IR exports, to be called with these `ctypes` types. Nothing checks that they are its."""
        import ctypes

        if isinstance(self._compilation, Compilation):
            raise Error("argument", "this module is not LLVM IR", help="call its kernels through `module.kernels`")
        library = self._compilation.load(name)
        function: Any = ctypes.CFUNCTYPE(result, *params)(library[name])
        function.library = library
        return cast("Callable[..., Any]", function)

    @_MadeOnce
    def _output(self) -> Output:
        return self._compilation.emit(self._compilation.target.text_format)

    @property
    def text(self) -> str:
        """The generated code: assembly, PTX or Metal source."""
        return str(self._output.content)

    @_MadeOnce
    def lowered(self) -> str:
        """The lowered IR, as `intrinc lower` prints it."""
        return self._compilation.lowered_text

    @_MadeOnce
    def report(self) -> Report:
        """What each call became, in the form of `--report json`."""
        return self._compilation.report(self._output)

    @compiling()
    def emit(self, format: str | None = None) -> str | bytes:
        """The contents of the file that `--emit` would write."""
        return self._compilation.emit(format).content


@compiling()
def start(
    source: Source | Bitcode, registry: Registry, target: str, **options: Any
) -> Compilation | ForeignCompilation:
    if isinstance(source, Source) and not is_llvm(source):
        return Compilation(source, registry, target, **options)
    from intrinc.foreign.compilation import ForeignCompilation

    return ForeignCompilation(source, registry, target, **options)


@compiling()
def compile_source(
    text: str | bytes, target: str, *, name: str = "<source>", registry: Registry | None = None, **options: Any
) -> Module:
    """Compile kernels or LLVM IR given as text, or LLVM bitcode given as bytes.

    The options are `arch`, `max_ulp`, `math`, `fp_contract`, `threads` and `emulate`.
    """
    if not isinstance(text, str) and not is_bitcode(text):
        raise Error(
            "argument", f"the source must be text, not {type(text).__name__}", help="for a path, use `compile_file`"
        )
    return Module(start(as_source(name, text), registry or installed(), target, to_run=True, **options))


def compile_file(
    path: str | os.PathLike[str], target: str, *, registry: Registry | None = None, **options: Any
) -> Module:
    """Compile an `.ir`, `.ll` or `.bc` file, with the options of `compile_source`."""
    source = read_any(Path(path), os.fspath(path))
    with compiling():
        return Module(start(source, registry or installed(), target, to_run=True, **options))
