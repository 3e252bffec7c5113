"""A call of a kernel with its arguments checked in Python. It takes every call, and explains every refusal."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from intrinc.artifact.signature import KernelSignature
from intrinc.errors import Error, did_you_mean
from intrinc.runtime.arguments import (
    Array,
    allocate,
    array_argument,
    coincide,
    contiguous_copy,
    layout_flaw,
    overlap,
    scalar_argument,
)
from intrinc.runtime.devices import DeviceArray, stream_handle
from intrinc.runtime.dlpack import is_torch_tensor
from intrinc.runtime.faults import fault_error
from intrinc.runtime.floating_point import default_floating_point
from intrinc.runtime.platform import Platform
from intrinc.runtime.pytorch import mark_written
from intrinc.runtime.sizes import bind_sizes, shape_of
from intrinc.target import Entry


class CheckedCall:
    def __init__(self, signature: KernelSignature, entry: Callable[[], Entry], platform: Platform | None) -> None:
        self._signature, self._entry, self._platform = signature, entry, platform
        self._arguments = {argument.name: argument for argument in signature.arguments}
        self._params = [param.name for param in signature.params]
        self._required = [param.name for param in signature.params if param.is_required]
        self._written = [param.name for param in signature.params if param.is_writable]
        self._outputs = signature.outputs
        self._in_place = signature.in_place_by_names()

    def __call__(self, /, *args: object, **keywords: object) -> Any:
        stream = None if "stream" in self._arguments else keywords.pop("stream", None)
        given = self._match(args, keywords)
        self.run(given, stream)
        outputs = tuple([given[output.name] for output in self._outputs])
        return outputs if len(outputs) > 1 else next(iter(outputs), None)

    def _refusal(self, message: str) -> Error:
        return Error("argument", message, help=str(self._signature))

    def _match(self, args: tuple[object, ...], keywords: dict[str, object]) -> dict[str, object]:
        if len(args) > len(self._params):
            raise self._refusal(f"`{self._signature.name}` takes {len(self._params)} arguments, not {len(args)}")
        unnamed = [name for name in self._required if name not in keywords]
        given = dict(zip(unnamed if len(args) == len(unnamed) else self._params, args, strict=False))
        for name in given:
            if name in keywords:
                raise self._refusal(f"`{name}` is given twice")
        return given | keywords

    def run(self, given: dict[str, Any], stream: object = None) -> None:
        """Run on arguments by name. Outputs that are left out are added to them."""
        self._check_names(given)
        handle = stream_handle(stream, self._platform)
        arrays: dict[str, Array | DeviceArray] = {}
        numbers: dict[str, Any] = {}
        # Scalars are rounded here and in the entry, and an emulator does all its arithmetic there.
        with default_floating_point():
            for name, argument in given.items():
                param = self._arguments[name]
                if argument is None and not param.is_required:
                    continue
                if param.is_buffer:
                    arrays[name] = array_argument(param, argument, self._platform, handle)
                else:
                    numbers[name] = scalar_argument(param, argument)
            bind_sizes(self._signature, {name: array.shape for name, array in arrays.items()}, numbers)
            self._separate(arrays)
            self._allocate_outputs(given, arrays, numbers, handle)
            entry = self._entry()
            # Before the kernel runs, since one that is stopped may have written too.
            for name in self._written:
                if is_torch_tensor(given[name]):
                    mark_written(given[name])
            values = arrays | numbers
            if outcome := entry([values[name] for name in self._arguments], handle):
                raise fault_error(self._signature, outcome, numbers)

    def _check_names(self, given: dict[str, Any]) -> None:
        kernel = self._signature.name
        for name in given:
            if name not in self._arguments:
                advice = did_you_mean(name, self._arguments) or str(self._signature)
                raise Error("argument", f"`{kernel}` has no parameter or size `{name}`", help=advice)
        for name in self._required:
            if name not in given:
                span = self._arguments[name].span
                raise Error("argument", f"`{kernel}` needs a value for `{name}`", span, str(self._signature))

    def _separate(self, arrays: dict[str, Array | DeviceArray]) -> None:
        """Refuse overlap that could change the result, and make every input contiguous."""
        for output in [name for name in self._written if name in arrays]:
            for other, array in arrays.items():
                if other == output or not overlap(arrays[output], array):
                    continue
                pair = self._in_place.get((output, other))
                if pair is None or not coincide(arrays[output], array):
                    advice = "only an elementwise kernel can write to the very array that it reads; pass a copy"
                    span = self._arguments[output].span
                    raise Error("argument", f"the output `{output}` overlaps `{other}`", span, advice)
                if pair.needs_copy:
                    arrays[other] = contiguous_copy(self._arguments[other], array)
        for name, array in arrays.items():
            if layout_flaw(array):
                arrays[name] = contiguous_copy(self._arguments[name], array)

    def _allocate_outputs(
        self, given: dict[str, Any], arrays: dict[str, Array | DeviceArray], numbers: dict[str, int], stream: int | None
    ) -> None:
        for output in self._outputs:
            if output.name not in arrays:
                on_gpu = (array for array in arrays.values() if isinstance(array, DeviceArray))
                tensors = (given[name] for name in arrays if is_torch_tensor(given[name]))
                like = next(on_gpu, next(tensors, None))
                given[output.name] = allocate(output, shape_of(output, numbers), like)
                arrays[output.name] = array_argument(output, given[output.name], self._platform, stream)
