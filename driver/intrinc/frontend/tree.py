"""From a file's text to its syntax tree."""

from __future__ import annotations

import ast
import itertools
import re
import warnings
from collections.abc import Mapping

from intrinc.errors import Error, Source, Span
from intrinc.frontend import hints, limits, syntax
from intrinc.frontend.context import Context
from intrinc.frontend.file import FileReader
from intrinc.ir.builder import Builder
from intrinc.ir.nodes import Program
from intrinc.ir.ops import Op
from intrinc.ir.types import Type, f64

# What the parser may make a node for, and the comments, in which it makes none.
_TOKEN = re.compile(r"""(?P<comment>#.*)|'[^'\n]*'|"[^"\n]*"|[\w.]+|[^\s,:=()\]}]|\(\s*\)""")


class Tree:
    """A parsed file. Its `lowered` record settles the options that it is then read with."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.statements = _parse_syntax(source).body
        self.lowered: dict[str, str | float] = {}
        first = self.statements[0] if self.statements else None
        if (
            isinstance(first, ast.Expr)
            and isinstance(first.value, ast.Call)
            and syntax.called_name(first.value) == "lowered"
        ):
            del self.statements[0]
            for keyword in first.value.keywords:
                if not (
                    keyword.arg
                    and isinstance(keyword.value, ast.Constant)
                    and isinstance(keyword.value.value, str | int | float)
                ):
                    raise Error("syntax", "`lowered` records only strings and numbers", syntax.span_of(source, keyword))
                recorded = keyword.value.value
                self.lowered[keyword.arg] = f64.fit(recorded) if isinstance(recorded, int) else recorded

    def check(self, ops: Mapping[str, Op], widest_float: Type = f64) -> Program:
        """Check the file and build its kernels."""
        context = Context(self.source, ops, Builder(ops), widest_float)
        return Program(FileReader(context).read(self.statements), self.lowered)


def _check_token_count(source: Source) -> None:
    """The parser takes about a kilobyte for each token, so too many are refused before it starts."""
    if len(source.text) <= limits.TOKENS:
        return
    tokens = (token for token in _TOKEN.finditer(source.text) if not token["comment"])
    excess = next(itertools.islice(tokens, limits.TOKENS, None), None)
    if excess:
        span = Span(source, source.text.count("\n", 0, excess.start()) + 1, 0, 0)
        message = f"by this line, the file has more than {limits.TOKENS:,} names, numbers and operators"
        raise Error("limit", message, span, "pass a large table to the kernel as an array")


def _parse_syntax(source: Source) -> ast.Module:
    start = Span(source, 1, 0, 0)
    if len(source.text) > limits.FILE_BYTES:
        raise Error("limit", f"the file is larger than {limits.FILE_BYTES >> 20} MiB", start)
    if "\0" in source.text:
        span = start._replace(line=source.text.count("\n", 0, source.text.index("\0")) + 1)
        raise Error("file", "this line holds a null byte", span, "if the file was saved as UTF-16, save it as UTF-8")
    _check_token_count(source)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source.text)
    except SyntaxError as error:
        line = min(max(error.lineno or 1, 1), len(source.lines))
        offset = len(source.lines[line - 1][: max((error.offset or 1) - 1, 0)].encode())
        span = Span(source, line, offset, offset)
        raise Error("syntax", error.msg, span, hints.for_syntax(span.line_text)) from None
    except UnicodeError:
        raise Error("file", "the text is not valid Unicode", start) from None
    except (RecursionError, MemoryError):
        raise Error("limit", "an expression is too long or too deeply nested", start, "split it with locals") from None
