"""Turns each `cumsum` into plain loops, which then take lanes and threads as any others do.

    for j in parallel(n):                  for first in range(0, n, 256):
        y[j] = __running_sum(x[j])             for k in parallel(256):
                                                   sums[k] = x[first + k]
                                               (three rounds of Hillis and Steele's scan, in radix 4)
                                               for k in parallel(256):
                                                   y[first + k] = carry + (the last round, at k)
                                               carry += (the last round, at 255)

A scan at the top level is first cut into parts for the whole machine (reduce, then scan): one loop sums each part, and
a second scans each from the sum of those before it. Tiles and parts depend on the extent alone, so no result depends on
the number of lanes, threads or blocks. A scan that is serial, or too short for lanes, keeps one compensated sum.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from intrinc.ir.builder import Builder, make_range
from intrinc.ir.nodes import RUNNING_SUM, Block, Buffer, Declare, For, Kernel, Loop, Reduce, Reduction, Store
from intrinc.ir.ranges import ceil_divide, trip_count
from intrinc.ir.types import Type, boolean, i64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import accesses, walk
from intrinc.lowering.formula import builder, op
from intrinc.passes.manager import Context
from intrinc.passes.transform import Transform
from intrinc.schedule.loops import access_patterns, scatter_cost
from intrinc.schedule.reduction import CompensatedSum
from intrinc.schedule.stages import fewest_terms_in_a_part

_TILE = 256
_RADIX = 4
_STORED_DISTANCES = (1, 4, 16)
_LAST_DISTANCE = 64
_FEWEST_TO_TILE = 32
_MOST_PARTS = 256


class _Scan(NamedTuple):
    loop: For
    total: Value
    """The running sum, which stands directly in the loop's body."""

    @property
    def term_block(self) -> Block:
        return tuple(takewhile(lambda node: node is not self.total, self.loop.body))

    @property
    def term(self) -> Value:
        return self.total.args[0]


class _Padded(NamedTuple):
    """A tile's partial sums, after zeros that stand for the terms before the tile."""

    array: Buffer
    zeros: int

    @staticmethod
    def for_distance(distance: int, type: Type) -> _Padded:
        zeros = (_RADIX - 1) * distance
        return _Padded(Buffer("partial_sums", type, (const(zeros + _TILE, i64),), "local"), zeros)

    def store(self, position: Value, value: Value) -> None:
        builder().add(Store(self.array, (position + self.zeros,), value))

    def combined(self, position: Value, distance: int) -> Value:
        """If each element is the sum of `distance` terms, this is the sum of four times as many."""
        a, b, c, d = (builder().load(self.array, position + (self.zeros - k * distance)) for k in range(_RADIX))
        return (a + b) + (c + d)


def _running_sums(block: Block) -> list[Value]:
    return [node for node in block if isinstance(node, Value) and node.op == RUNNING_SUM]


class SerialiseScans(Transform):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self._sums: dict[Value, CompensatedSum] = {}

    def applies(self) -> bool:
        return bool(_running_sums(tuple(walk(self.source.body))))

    def counted(self, node: For) -> None:
        totals = _running_sums(node.body)
        self._sums |= {total: CompensatedSum(const(0, total.type)) for total in totals}
        super().counted(replace(node, parallel=False) if totals else node)

    def value(self, node: Value) -> Value:
        return self._sums[node].add(self[node.args[0]]) if node.op == RUNNING_SUM else super().value(node)


class TileScans(SerialiseScans):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self._around: list[For | Loop] = []
        self._tiled_totals: dict[Value, Value] = {}
        self._arrays: dict[tuple[Type, int], tuple[_Padded, _Padded]] = {}
        """For each type and depth. Scans that follow each other use the same, since shared memory is scarce."""

    def loop(self, node: Loop) -> None:
        self._around.append(node)
        super().loop(node)
        self._around.pop()

    def value(self, node: Value) -> Value:
        return self._tiled_totals[node] if node in self._tiled_totals else super().value(node)

    def counted(self, node: For) -> None:
        scan, is_top_level = self._scan_to_tile(node), not self._around
        self._around.append(node)
        if scan is None:
            super().counted(node)
        elif is_top_level and self._is_long(scan):
            self._scan_in_parts(scan)
        else:
            self._scan_in_tiles(scan, const(0, i64), trip_count(self.range_of(node)), const(0, scan.total.type))
        self._around.pop()

    def _scan_to_tile(self, loop: For) -> _Scan | None:
        totals, count = _running_sums(loop.body), loop.range.trip_count
        if not loop.parallel or len(totals) != 1 or (count is not None and count < _FEWEST_TO_TILE):
            return None
        scan = _Scan(loop, totals[0])
        # A tile works out its terms twice.
        if any(access.writes for access in accesses(walk(scan.term_block))):
            return None
        return None if self._runs_down_columns(loop) else scan

    def _runs_down_columns(self, loop: For) -> bool:
        """Whether a loop around the scan walks memory better, and should have the lanes."""
        rivals = [outer for outer in self._around if isinstance(outer, For) and outer.parallel]
        return any(scatter_cost(access_patterns(outer)) == 0 < scatter_cost(access_patterns(loop)) for outer in rivals)

    # Parts

    def _as_sum(self, scan: _Scan) -> Reduce:
        loop, result, always = scan.loop, Value("bound", scan.total.type), const(True, boolean)
        return Reduce(result, Reduction.SUM, loop.index, loop.range, (), always, scan.term_block, scan.term)

    def _is_long(self, scan: _Scan) -> bool:
        count = scan.loop.range.trip_count
        return count is None or count > fewest_terms_in_a_part(self._as_sum(scan), self.context)

    def _scan_in_parts(self, scan: _Scan) -> None:
        builder, type, whole_sum = self.builder, scan.total.type, self._as_sum(scan)
        extent, fewest = trip_count(self.range_of(scan.loop)), fewest_terms_in_a_part(whole_sum, self.context)
        length = (extent // (_MOST_PARTS * fewest) + 1) * fewest
        # The second bound changes nothing, but is one that a host can size the grid by.
        parts = op.min(ceil_divide(extent, length), op.min(ceil_divide(extent, fewest), _MOST_PARTS))
        part_sums = Buffer("part_sums", type, (const(_MOST_PARTS, i64),), "local")
        builder.add(Declare(part_sums, const(0, type)))
        with builder.count(0, parts - 1, name="part", parallel=True) as part:
            self.copy_loop(whole_sum, make_range(0, length), lambda offset: part * length + offset)
            builder.add(Store(part_sums, (part,), self[whole_sum.result]))
        with builder.count(0, parts, name="part", parallel=True) as part:
            before = _sum_over(part, lambda earlier: builder.load(part_sums, earlier))
            self._scan_in_tiles(scan, part * length, op.min(length, extent - part * length), before)

    # Tiles

    def _scan_in_tiles(self, scan: _Scan, start: Value, extent: Value, before: Value) -> None:
        builder, type = self.builder, scan.total.type
        fresh = _Padded.for_distance(_STORED_DISTANCES[-1], type), _Padded.for_distance(_LAST_DISTANCE, type)
        even, odd = self._arrays.setdefault((type, len(self._around)), fresh)
        for padded in (even, odd):
            builder.add(Declare(padded.array, const(0, type)))
        carry = CompensatedSum(before)
        with builder.count(0, ceil_divide(extent, _TILE), name="tile") as tile:
            first, count = start + tile * _TILE, op.min(extent - tile * _TILE, _TILE)
            with builder.count(0, count, parallel=True) as position:
                self.values[scan.loop.index] = first + position
                self.inline(scan.term_block)
                even.store(position, self[scan.term])
            source, destination = even, odd
            for distance in _STORED_DISTANCES:
                with builder.count(0, count, parallel=True) as position:
                    destination.store(position, source.combined(position, distance))
                source, destination = destination, source
            self._copy_body(scan, first, count, source, carry.read())
            carry.add(source.combined(count - 1, _LAST_DISTANCE))

    def _copy_body(self, scan: _Scan, first: Value, count: Value, sums: _Padded, carry: Value) -> None:
        def index_at(position: Value) -> Value:
            self._tiled_totals[scan.total] = carry + sums.combined(position, _LAST_DISTANCE)
            return first + position

        self.copy_loop(scan.loop, make_range(0, count), index_at)


def _sum_over(count: Value, term: Callable[[Value], Value]) -> Value:
    index = Value("bound", i64, name="earlier")
    with builder().block(repeats=True) as body:
        element = term(index)
    result = Value("bound", element.type)
    always = const(True, boolean)
    builder().add(Reduce(result, Reduction.SUM, index, make_range(0, count), (), always, tuple(body), element))
    return result
