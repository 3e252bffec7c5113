"""A compiled kernel as a Python callable."""

from __future__ import annotations

import inspect
import sys
import weakref
from collections.abc import Callable
from typing import Any, Self

from intrinc.artifact.signature import KernelSignature
from intrinc.runtime.checked_call import CheckedCall
from intrinc.runtime.compile_lock import compiling
from intrinc.runtime.platform import Platform
from intrinc.target import Entry

CALLS_BEFORE_TRAMPOLINE = 10
"""Compiling a trampoline takes milliseconds, which a kernel that is called only a few times would never win back."""


class CompiledKernel:
    """Takes the kernel's parameters by position or name, and sizes by name. Returns its `out` buffers."""

    # As a slot, `__call__` can be each kernel's own trampoline, with no Python frame in front of it.
    __slots__ = ("__call__", "__dict__", "__weakref__")
    __call__: Callable[..., Any]

    def __init__(
        self,
        signature: KernelSignature,
        entry: Callable[[], Entry],
        platform: Platform | None = None,
        remake: Callable[[], CompiledKernel] | None = None,
    ) -> None:
        """`entry` loads the kernel when it is first needed. `remake` is what a pickle holds and calls."""
        self.name = self.__name__ = signature.name
        self.__doc__ = signature.doc
        self.signature = signature
        self.params = {param.name: param for param in signature.params}
        self.sizes = {size.name: size for size in signature.sizes}
        self._entry, self._platform, self._remake = entry, platform, remake
        self._checked = CheckedCall(signature, entry, platform)
        self.__call__ = _CountedCall(self, self._checked)

    def __repr__(self) -> str:
        return str(self.signature)

    def __reduce__(self) -> tuple[Any, ...]:
        if self._remake is None:
            raise TypeError("only a module's kernels can be pickled")
        return self._remake, ()

    def __copy__(self) -> Self:
        """A kernel never changes, so like a function, it is its own copy."""
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @property
    def __signature__(self) -> inspect.Signature:
        """Python has no required parameter after an optional one, so such an output shows as a keyword."""
        required = tuple(param for param in self.signature.params if param.is_required)
        outputs_trail = self.signature.params[: len(required)] == required
        shown = []
        for argument in self.signature.arguments:
            is_positional = argument.is_required or (outputs_trail and argument.kind == "out")
            kind = inspect.Parameter.POSITIONAL_OR_KEYWORD if is_positional else inspect.Parameter.KEYWORD_ONLY
            default = inspect.Parameter.empty if argument.is_required else None
            shown.append(inspect.Parameter(argument.name, kind, default=default, annotation=argument.annotation))
        if self._platform and "stream" not in self.params | self.sizes:
            shown.append(inspect.Parameter("stream", inspect.Parameter.KEYWORD_ONLY, default=None))
        results = [output.type_text for output in self.signature.outputs]
        returned = f"tuple[{', '.join(results)}]" if len(results) > 1 else next(iter(results), None)
        return inspect.Signature(sorted(shown, key=lambda each: each.kind), return_annotation=returned)

    def run(self, given: dict[str, Any]) -> None:
        """Run on arguments by name. Outputs that are left out are added to them."""
        self._checked.run(given)

    def load(self) -> None:
        """Make the machine code now, and not at the first call."""
        self._entry()

    def use_trampoline(self) -> None:
        """Make calls as fast as they get now, and not after `CALLS_BEFORE_TRAMPOLINE`."""
        self.__call__ = self._checked
        if make := getattr(self._entry(), "trampoline", None):
            with compiling():
                self.__call__ = make(self._checked) or self._checked


class _CountedCall:
    """A kernel's first calls. It holds the kernel weakly, so that no cycle keeps the machine code alive."""

    def __init__(self, kernel: CompiledKernel, checked: CheckedCall) -> None:
        self._kernel, self._checked = weakref.ref(kernel), checked
        self._calls = 0

    def __call__(self, /, *args: object, **keywords: object) -> Any:
        if self._calls >= CALLS_BEFORE_TRAMPOLINE and not sys.is_finalizing():
            kernel = self._kernel()
            if kernel is not None and kernel.__call__ is self:
                kernel.use_trampoline()
                return kernel(*args, **keywords)
        result = self._checked(*args, **keywords)
        self._calls += 1
        return result
