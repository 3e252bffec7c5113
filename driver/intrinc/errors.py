"""Source positions, and the one exception that intrinc raises."""

from __future__ import annotations

import difflib
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

_EXCERPT_WIDTH = 160


class Source:
    """The text of one input, and the name that messages call it by."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.lines = self.text.split("\n")


class Span(NamedTuple):
    """A stretch of one line. Offsets count UTF-8 bytes, as `ast` does."""

    source: Source
    line: int
    start: int
    end: int

    @property
    def line_text(self) -> str:
        return self.source.lines[min(self.line, len(self.source.lines)) - 1]

    def _characters_before(self, offset: int) -> int:
        return len(self.line_text.encode(errors="replace")[:offset].decode(errors="ignore"))

    @property
    def column(self) -> int:
        return self._characters_before(self.start) + 1

    @property
    def text(self) -> str:
        return self.line_text[self.column - 1 : self._characters_before(self.end)]

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"

    def excerpt(self) -> str:
        """The line, with carets under this span."""
        before = self.line_text[: self.column - 1]
        after = self.line_text[self.column - 1 :][:_EXCERPT_WIDTH]
        if len(before) > _EXCERPT_WIDTH:
            before = "..." + before[-_EXCERPT_WIDTH // 2 :]
        before, after = (printable(part.replace("\t", "    ")) for part in (before, after))
        carets = "^" * max(1, _cells(self.text[:_EXCERPT_WIDTH]))
        gutter = f"{self.line:>4} | "
        return f"{gutter}{before}{after}\n{'| ':>{len(gutter)}}{' ' * _cells(before)}{carets}"


def _cells(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def printable(text: str) -> str:
    """`text` on one line, with nothing in it that a terminal would act on."""
    return "".join(character if character.isprintable() else "?" for character in text)


class Diagnostic(NamedTuple):
    code: str
    message: str
    span: Span | None = None
    help: str | None = None

    def __str__(self) -> str:
        lines = [f"{printable(str(self.span or 'intrinc'))}: error: {self.message} [{self.code}]"]
        if self.span:
            lines.append(self.span.excerpt())
        if self.help:
            lines.append(f"  help: {self.help}")
        return "\n".join(lines)


class Error(Exception):
    """Any failure to compile or run a kernel. `diagnostics` holds every problem that was found."""

    def __init__(self, code: str, message: str, span: Span | None = None, help: str | None = None) -> None:
        super().__init__(code, message)
        self.diagnostics = [Diagnostic(code, message, span, help)]

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


def raise_all(diagnostics: Iterable[Diagnostic]) -> None:
    """Raise the diagnostics as one error, in source order and without repeats, if there are any."""
    ordered = sorted(dict.fromkeys(diagnostics), key=lambda found: found.span[1:] if found.span else ())
    if ordered:
        error = Error(*ordered[0])
        error.diagnostics = ordered
        raise error


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def did_you_mean(name: str, known: Iterable[str]) -> str | None:
    close = difflib.get_close_matches(name[:_EXCERPT_WIDTH], sorted(known), n=1)
    return f"did you mean `{close[0]}`?" if close else None
