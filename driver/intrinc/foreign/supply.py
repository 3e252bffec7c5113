"""Finds the math that a module asks for, and replaces each such declaration with a definition."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from intrinc.errors import Diagnostic, Error, Span, printable, raise_all
from intrinc.foreign.adapters import FLOAT_NAMES, Adapter, fits, gather, llvm_type, split_type, yields
from intrinc.foreign.composites import Composite, composite_of, find_composite, multiplied_power
from intrinc.foreign.exact_cases import FAITHFUL, expects_exact_cases
from intrinc.foreign.exponents import largest_exponent
from intrinc.foreign.routines import Routines
from intrinc.foreign.source import Places, Use
from intrinc.ir.ops import Signature
from intrinc.ir.types import TYPES, bf16, f32, f64
from intrinc.llvm.symbols import Symbol
from intrinc.llvm.text import NAME, Head, heads, replace_heads, split_list, substitute
from intrinc.lowering.engine import Lowering
from intrinc.registry import Registry

_FLOAT = "|".join(FLOAT_NAMES)
_EXTERNAL_GLOBAL = re.compile(r"^@(\w+) = (?:external|extern_weak) ", re.MULTILINE)
_FREM = re.compile(rf"^(  %{NAME} = )frem (?:\w+ )*?({_FLOAT}|<\d+ x (?:{_FLOAT})>) (.*)", re.MULTILINE)
_CONSTANT_POWER = re.compile(
    r"(?P<start>\bcall (?P<flags>[^@\n]*?)(?P<type>float|double|<\d+ x (?:float|double)>) )@llvm\.powi\.[\w.]+"
    r"(?P<operands>\(.*, i32 (?:\w+ )*(?P<exponent>-?\d+)\))"
)
_BFLOAT_ARITHMETIC = re.compile(r"= (?:f(?:add|sub|mul|div|ptrunc)|[su]itofp|.*@llvm\.)\b.*\bbfloat\b")
# A back end rounds to `bfloat` by calling these, which libgcc has only from version 13.
_BFLOAT_LIBCALLS = {"__truncsfbf2": f32, "__truncdfbf2": f64}


class Supplier:
    """Supplies one set of routines. It logs their uses in the functions that it `serves`."""

    def __init__(
        self,
        registry: Registry,
        routines: Routines,
        places: Places,
        serves: Callable[[str], bool],
        is_opencl: bool,
        keeps_exact_cases: bool,
    ) -> None:
        self._keeps_exact_cases = keeps_exact_cases
        self._registry, self._routines, self._places = registry, routines, places
        self._prefix, self._is_opencl, self._serves = routines.prefix, is_opencl, serves
        self._text = ""
        self._renamed: dict[str, str] = {}
        self._external_globals: set[str] = set()
        self._problems: list[Diagnostic] = []
        self.log: list[Lowering] = []
        self.symbols: list[Symbol] = []

    def supply(self, text: str) -> str:
        """The definitions get new names: LLVM allows an intrinsic no body, and rewrites calls of names it knows."""
        self._text = text
        self._external_globals = set(_EXTERNAL_GLOBAL.findall(text))
        text = self._replace_constant_powers(text)
        text = self._replace_remainders(replace_heads(text, self._replace_declaration))
        raise_all(self._problems)
        return substitute(rf"@(?P<name>{NAME})", lambda use: "@" + self._renamed.get(use["name"], use["name"]), text)

    def libcalls(self, text: str) -> dict[str, str]:
        """Definitions, by name, of what the back end may call for this module and a system may lack."""
        definitions = {}
        libcalls = _BFLOAT_LIBCALLS if _BFLOAT_ARITHMETIC.search(text) else {}
        for name, source in libcalls.items():
            if f"@{name}(" not in text:
                head = Head(False, "bfloat ", name, [llvm_type(source)], "")
                symbol = Symbol("narrow", Signature((source,), bf16), formula=lambda x: x)
                definitions[name] = self._define(head, symbol, name, []).replace("internal ", "", 1)
        raise_all(self._problems)
        return definitions

    def _replace_declaration(self, head: Head) -> Head | str:
        if head.is_definition:
            return head
        span = self._places.first(head.name)
        try:
            symbol = self._registry.symbol(head.name)
        except Error as error:
            self._problems += [each._replace(span=span) for each in error.diagnostics]
            return head
        if symbol and ((symbol.only_in_opencl and not self._is_opencl) or symbol.sets in self._external_globals):
            return head
        if composite := composite_of(symbol) if symbol else find_composite(head.name):
            return self._define_composite(head, composite) if yields(head, composite) else head
        if symbol is None:
            return head
        if fits(head, symbol):
            return self._define(head, symbol, self._rename(head), self._uses(head.name))
        if symbol.is_reserved:
            lanes = f" on {symbol.lanes} lanes" if symbol.lanes > 1 else ""
            message = f"`{printable(head.name)}` is declared with types that its name does not give"
            self._problems.append(Diagnostic("type-mismatch", message, span, f"it is {symbol.signature}{lanes}"))
        return head

    def _rename(self, head: Head) -> str:
        self._renamed[head.name] = f"{self._prefix}supplied.{head.name}"
        return self._renamed[head.name]

    def _uses(self, place: str) -> list[Use]:
        unused = Use("", self._places.first(place) or Span(self._places.source, 1, 0, 0))
        return self._places.uses.get(place) or [unused]

    def _define_composite(self, head: Head, composite: Composite) -> str:
        lines = self._places.source.lines
        uses = [use for use in self._uses(head.name) if not self._constant_power(lines[use.span.line - 1])]
        name, parts, definitions = self._rename(head), [], []
        for formula in composite.results:
            symbol = Symbol(formula.name, formula.signature, composite.lanes, composite.scalars, formula=formula.build)
            params = head.params[: len(formula.signature.args)]
            result = llvm_type(formula.signature.result, composite.lanes)
            if head.params[0].startswith("<1 x "):
                result = f"<1 x {result}>"
            parts.append(Head(False, f"{result} ", f"{name}.{formula.name}", params, ""))
            definitions.append(self._define(parts[-1], symbol, parts[-1].name, uses))
        return "\n".join([*definitions, gather(head, name, parts, self._routines.attributes)])

    def _constant_power(self, line: str) -> re.Match[str] | None:
        """A call of `llvm.powi` for which multiplying keeps to the budget, or whose own flags allow that."""
        call = _CONSTANT_POWER.search(line)
        if not call:
            return None
        exponent, is_loose = int(call["exponent"]), not {"fast", "afn", "reassoc"}.isdisjoint(call["flags"].split())
        is_rounded_once = -1 <= exponent <= 2
        return call if is_loose or is_rounded_once or 0 < exponent - 1 <= self._routines.budget("pow", f32) else None

    def _replace_constant_powers(self, text: str) -> str:
        definitions: dict[str, str] = {}

        def as_product(call: re.Match[str]) -> str:
            if not self._constant_power(call[0]):
                return call[0]
            element, lanes = split_type(call["type"])
            formula = multiplied_power(TYPES[FLOAT_NAMES[element]], int(call["exponent"]))
            name = f"{self._prefix}supplied.{formula.name}.{element}.{lanes}"
            if name not in definitions:
                head = Head(False, f"{call['type']} ", name, [call["type"], "i32"], "")
                symbol = Symbol(formula.name, formula.signature, lanes, scalars=(1,), formula=formula.build)
                definitions[name] = self._define(head, symbol, name, [])
            return f"{call['start']}@{name}{call['operands']}"

        if "@llvm.powi." not in text:
            return text
        text = _CONSTANT_POWER.sub(as_product, text)
        still_called = set(re.findall(r"^ .*@(llvm\.powi\.[\w.]+)", text, re.MULTILINE))
        text = replace_heads(
            text, lambda head: "" if head.name.startswith("llvm.powi.") and head.name not in still_called else head
        )
        return "\n".join([text, *definitions.values()])

    def _replace_remainders(self, text: str) -> str:
        """A back end turns `frem` into a library call, or into a formula that is wrong."""
        names: dict[str, str] = {}

        def as_call(found: re.Match[str]) -> str:
            target, type, rest = found.groups()
            left, right, *metadata = split_list(rest)[0]
            name = names.setdefault(type, f"{self._prefix}frem{len(names)}")
            return ", ".join([f"{target}call {type} @{name}({type} {left}, {type} {right})", *metadata])

        text = _FREM.sub(as_call, text)
        for type, name in names.items():
            element, lanes = split_type(type)
            each = TYPES[FLOAT_NAMES[element]]
            symbol = Symbol("fmod", Signature((each, each), each), lanes)
            head = Head(False, f"{type} ", name, [type, type], "")
            text += "\n" + self._define(head, symbol, name, self._uses(f"frem {type}"))
        return text

    def _define(self, head: Head, symbol: Symbol, name: str, uses: Sequence[Use]) -> str:
        span = uses[0].span if uses else Span(self._places.source, 1, 0, 0)
        calls = (use.span.line_text for use in uses)
        is_faithful = self._keeps_exact_cases and expects_exact_cases(symbol.op, calls)
        is_power = symbol.op == "pow" and symbol.formula is None
        limit = largest_exponent(self._text, head.name) if is_power else None
        try:
            most_ulp = FAITHFUL if is_faithful else None
            routine = self._routines.lower(symbol.op, symbol.signature, span, symbol.formula, most_ulp, limit)
        except Error as error:
            self._problems += error.diagnostics
            return ""
        self.symbols.append(symbol)
        self.log += [Lowering(*use, step) for use in uses if self._serves(use.function) for step in routine.steps]
        adapter = Adapter(symbol, partial(self._routines.call, routine), self._routines.is_simd)
        return adapter.define(head, name, self._routines.attributes)


def is_supplied(registry: Registry, name: str) -> bool:
    """Whether a function of this name gets intrinc's math in a module made for a CPU, if its types fit."""
    symbol = registry.symbol(name)
    return not symbol.only_in_opencl if symbol else find_composite(name) is not None


def strict_uses(text: str, log: Sequence[Lowering]) -> Iterator[Diagnostic]:
    groups = set(re.findall(r"^attributes (#\d+) = .* strictfp ", text, re.MULTILINE))
    strict = {head.name.strip('"') for head in heads(text) if groups.intersection(head.after.split())}
    advice = "the routines round to nearest and do not keep exception flags: build that function separately"
    for function, span, _ in log:
        if function in strict:
            message = f"`{printable(function)}` uses the floating-point environment, so its math cannot be supplied"
            yield Diagnostic("unsupported", message, span, advice)
