"""How a scalar is passed to code that runs elsewhere: on a GPU, or in an emulator."""

from __future__ import annotations

from intrinc.ir.types import Number, Type


def argument_bytes(number: Number, type: Type) -> bytes:
    return type.to_bits(number).to_bytes(type.bytes, "little")
