"""The scalar types, and how a Python number becomes a value of one."""

from __future__ import annotations

import math
import struct
from dataclasses import dataclass
from typing import Literal, TypeAlias

Number: TypeAlias = int | float


@dataclass(frozen=True, eq=False, repr=False)
class Type:
    name: str
    kind: Literal["bool", "signed", "unsigned", "float"]
    bits: int
    precision: int = 0
    """Significand bits of a float, the implicit one included."""

    def __repr__(self) -> str:
        return self.name

    @property
    def is_float(self) -> bool:
        return self.kind == "float"

    @property
    def is_integer(self) -> bool:
        return self.kind in ("signed", "unsigned")

    @property
    def is_signed(self) -> bool:
        return self.kind == "signed"

    @property
    def bytes(self) -> int:
        return max(1, self.bits // 8)

    @property
    def signed(self) -> Type:
        """The signed integer type of the same width."""
        return TYPES[f"i{self.bits}"]

    @property
    def unsigned(self) -> Type:
        """The unsigned integer type of the same width."""
        return TYPES[f"u{self.bits}"]

    @property
    def min(self) -> int:
        """The least value of an integer type."""
        return -(1 << (self.bits - 1)) if self.is_signed else 0

    @property
    def max(self) -> int:
        """The greatest value of an integer type."""
        return self.min + (1 << self.bits) - 1

    @property
    def fraction_bits(self) -> int:
        return self.precision - 1

    @property
    def max_exponent(self) -> int:
        """The exponent of the largest finite float, which is also the exponent bias."""
        return (1 << (self.bits - self.precision - 1)) - 1

    @property
    def min_exponent(self) -> int:
        """The exponent of the smallest normal float."""
        return 1 - self.max_exponent

    @property
    def largest(self) -> float:
        """The largest finite float."""
        return math.ldexp(2 - 2.0**-self.fraction_bits, self.max_exponent)

    def fit(self, number: Number) -> Number:
        """What converting `number` to this type gives."""
        if self.is_float:
            return self._round(number)
        if self.kind == "bool":
            return number != 0
        if isinstance(number, float):
            return 0 if math.isnan(number) else int(min(max(number, self.min), self.max))
        return (number - self.min) % (1 << self.bits) + self.min

    def _round(self, number: Number) -> float:
        if number == 0 or (isinstance(number, float) and not math.isfinite(number)):
            return float(number) if number == number else math.nan
        if isinstance(number, int):
            # In integers, because going through a double would round twice.
            unit = 1 << max(0, abs(number).bit_length() - self.precision)
            steps, rest = divmod(number, unit)
            rounds_up = 2 * rest > unit or (2 * rest == unit and steps % 2 == 1)
            number = (steps + 1) * unit if rounds_up else steps * unit
        elif self.bits < 64 and abs(number) < 2 << self.max_exponent:
            last_place = max(math.frexp(number)[1] - 1, self.min_exponent) - self.fraction_bits
            number = math.copysign(math.ldexp(round(math.ldexp(number, -last_place)), last_place), number)
        if abs(number) >= 2 << self.max_exponent:
            return math.inf if number > 0 else -math.inf
        return float(number)

    def to_bits(self, number: Number) -> int:
        """The bit pattern of a value of this type."""
        if not self.is_float:
            return int(number) % (1 << self.bits)
        packed = struct.pack(_STRUCT_CODES[self.name], number)
        return int.from_bytes(packed[: self.bytes], "big")


boolean = Type("bool", "bool", 1)
i8, i16, i32, i64 = (Type(f"i{bits}", "signed", bits) for bits in (8, 16, 32, 64))
u8, u16, u32, u64 = (Type(f"u{bits}", "unsigned", bits) for bits in (8, 16, 32, 64))
f16 = Type("f16", "float", 16, 11)
bf16 = Type("bf16", "float", 16, 8)
f32 = Type("f32", "float", 32, 24)
f64 = Type("f64", "float", 64, 53)

SIGNED = (i8, i16, i32, i64)
UNSIGNED = (u8, u16, u32, u64)
INTEGERS = SIGNED + UNSIGNED
FLOATS = (f16, bf16, f32, f64)
NUMBERS = INTEGERS + FLOATS
TYPES = {type.name: type for type in (boolean, *NUMBERS)}

# A bf16 is the top half of an f32.
_STRUCT_CODES = {"f16": ">e", "bf16": ">f", "f32": ">f", "f64": ">d"}
