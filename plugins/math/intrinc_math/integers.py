"""The integer operations on which machines disagree, in terms of the cases on which they agree."""

from __future__ import annotations

from intrinc.api import INTEGERS, SIGNED, UNSIGNED, Call, Value, const, divisor_is_positive, iterate, op, select
from intrinc_math.catalogue import rules


def _unsigned(x: Value) -> Value:
    return x.view(x.type.unsigned)


def _in_range(count: Value) -> Value:
    return _unsigned(count) < count.type.bits


@rules("left_shift", INTEGERS, 3)
def guarded_left_shift(x: Value, count: Value) -> Value:
    return select(_in_range(count), x << (count & x.type.bits - 1), 0)


@rules("right_shift", INTEGERS, 3)
def guarded_right_shift(x: Value, count: Value) -> Value:
    beyond = x >> x.type.bits - 1 if x.type.is_signed else 0
    return select(_in_range(count), x >> (count & x.type.bits - 1), beyond)


rules.add(
    "logical_right_shift",
    INTEGERS,
    "shift_unsigned",
    1,
    expand=lambda x, count: (_unsigned(x) >> _unsigned(count)).view(x.type),
)
rules.add("abs", UNSIGNED, "identity", 0, expand=lambda x: x)
rules.add("abs", SIGNED, "negate_if_negative", 3, expand=lambda x: select(x < 0, -x, x))


def _by_power_of_two(call: Call) -> bool:
    divisor = call.args[1].integer
    return divisor is not None and divisor > 0 and divisor.bit_count() == 1


@rules("floordiv", INTEGERS, 0.5, when=_by_power_of_two)
def shift(x: Value, divisor: Value) -> Value:
    return x >> (divisor.immediate.bit_length() - 1)


@rules("mod", INTEGERS, 0.5, when=_by_power_of_two)
def mask(x: Value, divisor: Value) -> Value:
    return x & (divisor.immediate - 1)


@rules("floordiv", UNSIGNED, 20)
def guarded_division(x: Value, y: Value) -> Value:
    return select(y == 0, 0, x // op.max(y, 1))


@rules("floordiv", SIGNED, 6, when=divisor_is_positive)
def floor_by_positive(x: Value, y: Value) -> Value:
    """For a negative x, floor(x / y) is ~(~x // y), and ~x is not negative."""
    sign = x >> x.type.bits - 1
    return (_unsigned(x ^ sign) // _unsigned(y)).view(x.type) ^ sign


@rules("floordiv", SIGNED, 28)
def floor_by_magnitudes(x: Value, y: Value) -> Value:
    """Divides magnitudes, which cannot overflow or trap. Where the signs differ, it is ~((|x| - 1) // |y|)."""
    differ = -(((x ^ y) < 0) & (x != 0)).to(x.type)
    return select(y == 0, 0, (_unsigned(abs(x) + differ) // op.max(_unsigned(abs(y)), 1)).view(x.type) ^ differ)


@rules("mod", INTEGERS, 30)
def mod_from_quotient(x: Value, y: Value) -> Value:
    return select(y == 0, 0, x - x // y * y)


@rules("pow", INTEGERS, 4, when=lambda call: (call.args[1].integer or 0) > 0)
def unrolled_squaring(x: Value, exponent: Value) -> Value:
    result = x
    for bit in f"{exponent.immediate:b}"[1:]:
        result = result * result * x if bit == "1" else result * result
    return result


@rules("pow", INTEGERS, 60)
def repeated_squaring(x: Value, exponent: Value) -> Value:
    """A negative exponent gives 0, but for a base of 1 or -1, where only its last bit matters."""

    def step(result: Value, square: Value, left: Value) -> list[Value]:
        return [select(left & 1 != 0, result * square, result), square * square, left >> 1]

    start = [const(1, x.type), x, _unsigned(select(exponent < 0, exponent & 1, exponent))]
    result, _, _ = iterate(start, lambda result, square, left: left != 0, step)
    return select((exponent < 0) & (abs(x) != 1), 0, result)
