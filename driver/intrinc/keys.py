"""The keys under which artifacts and fitted routines are cached: all that could make one differ."""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from intrinc.artifact.artifact import Output
from intrinc.cache.fingerprint import Unidentifiable, driver_files, files_of, stamp, toolchain, with_imports
from intrinc.cache.store import key_of, why_off
from intrinc.errors import Source
from intrinc.frontend.interface import Variant
from intrinc.frontend.python.linked import LinkedSource
from intrinc.ir.nodes import Function
from intrinc.ir.printer import print_function
from intrinc.ir.walks import referenced
from intrinc.lowering.settings import Settings
from intrinc.machine import Machine
from intrinc.registry import Plugin, Registry
from intrinc.target import Job, Target

_PLAIN = (bool, int, float, str, type(None))


class _Code(NamedTuple):
    """Of the driver and of a registry's plugins."""

    files: frozenset[str]
    stamp: str


_code_by_registry: WeakKeyDictionary[Registry, _Code] = WeakKeyDictionary()


def artifact_key(
    source: Source, registry: Registry, target: Target, machine: Machine, options: Mapping[str, Any], variant: Variant
) -> str:
    """Raises `Unidentifiable` if there can be none."""
    return key_of(
        compiler_key(registry),
        source.name,
        contents_of(source),
        variant,
        target.name,
        machine._replace(features=sorted(machine.features)),  # type: ignore[arg-type]
        [(name, _plain(options[name])) for name in sorted(options)],
        [_digest(path) for path in _named_files(target, options)],
    )


def fit_key(registry: Registry, settings: Settings, intrinsic: Function) -> str | None:
    """The key of an `@intrinsic`'s routine, if that can be cached."""
    if why_off():
        return None
    try:
        compiler = compiler_key(registry)
    except Unidentifiable:
        return None
    machine = settings.machine._replace(features=sorted(settings.features))  # type: ignore[arg-type]
    options = (settings.target, machine, settings.math, settings.budget_of(intrinsic))
    return key_of("fit", compiler, options, print_function(intrinsic, registry.ops))


def compiler_key(registry: Registry) -> str:
    """Of the driver and the plugins. Raises `Unidentifiable` if there can be none."""
    if registry not in _code_by_registry:
        _code_by_registry[registry] = _identify(registry)
    plugins = [(plugin.name, plugin.problem, _state(plugin)) for plugin in registry.plugins]
    return key_of(toolchain(), _code_by_registry[registry].stamp, plugins)


def contents_of(source: Source) -> str:
    return source.digest if isinstance(source, LinkedSource) else source.text


def check_storable(registry: Registry, target: Target, job: Job, output: Output) -> None:
    """Raises `Unidentifiable` unless the key has covered all that went into this output."""
    # Compiling may have imported files that were edited after the key was made.
    stamp(_code_by_registry[registry].files)
    functions = referenced(*(kernel.body for kernel in job.kernels)).functions
    externs = {function.name for function in functions if function.result is None}
    if externs - set(output.unresolved) and not _named_files(target, job.options):
        raise Unidentifiable("the target has linked a library that no option names")


def _identify(registry: Registry) -> _Code:
    files = set(driver_files())
    for plugin in (plugin for plugin in registry.plugins if not plugin.problem):
        if not isinstance(plugin.module, ModuleType) or plugin.module.__name__ == "__main__":
            raise Unidentifiable(f"plugin `{plugin.name}` was built at run time")
        own = files_of(plugin.module.__spec__)
        files |= set(own) if plugin.is_built_in else with_imports(own)
    for plugin in registry.plugins:
        if not files.issuperset(_defining_files(plugin)):
            raise Unidentifiable(f"plugin `{plugin.name}` was given code from elsewhere")
    return _Code(frozenset(files), stamp(files))


def _defining_files(plugin: Plugin) -> Iterator[str | None]:
    """Of the functions that its rules hold, and of its targets' classes."""
    for rule in plugin.rules:
        functions = (field for field in vars(rule).values() if hasattr(field, "__globals__"))
        yield from (function.__globals__.get("__file__") for function in functions)
    for target in plugin.targets:
        yield getattr(sys.modules.get(type(target).__module__), "__file__", None)


def _state(plugin: Plugin) -> object:
    """What a program or an environment variable may have set, which the plugin's files do not show."""
    if plugin.is_built_in or plugin.problem:
        return len(plugin.rules)
    settings = [
        sorted((name, value) for name, value in vars(each).items() if type(value) in _PLAIN)
        for each in (plugin.module, *plugin.targets)
    ]
    # A figure that is a function is covered by the plugin's files.
    figures = [(rule.name, rule.cost, rule.max_ulp) for rule in plugin.rules]
    return settings, [each for row in figures for each in row if not callable(each)]


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return [(_plain(name), _plain(item)) for name, item in value.items()]
    if type(value) not in _PLAIN:
        raise Unidentifiable(f"an option is a {type(value).__name__}")
    return value


def _named_files(target: Target, options: Mapping[str, Any]) -> list[str]:
    values = (_plain(options.get(name)) for name in target.options)
    return [value for value in values if isinstance(value, str) and os.path.exists(value)]


def _digest(path: str) -> str:
    if not os.path.isfile(path):
        raise Unidentifiable(f"{path} is a folder or a pipe")
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise Unidentifiable(error) from None
