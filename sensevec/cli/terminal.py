"""Results on standard output; progress, notices and errors on standard error."""

import json
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from sensevec.progress import Advance, Progress, ignore

# In a pipe or a log there is no bar, only a line now and then.
_SECONDS_BETWEEN_LINES = 10.0
_SECONDS_WORTH_A_LINE = 1.0


class Terminal(Progress):
    def __init__(self, *, as_json: bool, quiet: bool) -> None:
        self.as_json, self._quiet = as_json, quiet

    def result(self, data: Any, lines: Iterable[str]) -> None:
        if self.as_json:
            print(json.dumps(data, allow_nan=False))
        else:
            for line in lines:
                _print(line, sys.stdout)

    def note(self, message: str) -> None:
        if not self._quiet:
            _print(message, sys.stderr)

    def error(self, message: str) -> None:
        _print(f"Error: {message}", sys.stderr)

    @contextmanager
    def task(self, description: str, total: int | None, unit: str) -> Iterator[Advance]:
        if self._quiet:
            yield ignore
            return
        meter = _Meter(printable(description), total, unit)
        with (_bar if sys.stderr.isatty() else self._lines)(meter) as advance:
            yield advance

    @contextmanager
    def _lines(self, meter: "_Meter") -> Iterator[Advance]:
        due = _SECONDS_BETWEEN_LINES

        def advance(amount: int) -> None:
            nonlocal due
            meter.done += amount
            if meter.seconds >= due:
                due = meter.seconds + _SECONDS_BETWEEN_LINES
                self.note(f"{meter.description}: {meter}")

        yield advance
        if meter.seconds >= _SECONDS_WORTH_A_LINE:
            self.note(f"{meter.description}: {meter}")


class _Meter:
    def __init__(self, description: str, total: int | None, unit: str) -> None:
        self.description, self.total, self.unit = description, total, unit
        self.done, self._start = 0, time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start

    def __str__(self) -> str:
        rate = self.done / max(self.seconds, 1e-6)
        text = f"{_rounded(self.done)} {self.unit} at {_rounded(rate)}/s"
        if self.total and rate and self.done < self.total:
            left = timedelta(seconds=round((self.total - self.done) / rate))
            text += f", {self.done / self.total:.0%}, {left} left"
        return text


@contextmanager
def _bar(meter: _Meter) -> Iterator[Advance]:
    from rich.console import Console
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.table import Table
    from rich.text import Text

    def render() -> Table:
        grid = Table.grid(padding=(0, 1))
        bar = ProgressBar(meter.total, meter.done, width=24)
        grid.add_row(Text(meter.description), bar, Text(str(meter), "dim"))
        return grid

    def advance(amount: int) -> None:
        meter.done += amount

    console = Console(stderr=True)
    with Live(console=console, get_renderable=render, transient=True, redirect_stdout=False):
        yield advance


def _rounded(amount: float) -> str:
    for size, suffix in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if amount >= size:
            return f"{amount / size:.1f}{suffix}"
    return f"{amount:.0f}"


def printable(text: str) -> str:
    """Users' text with its control characters spelt out, so that it cannot drive the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else ascii(c)[1:-1] for c in text)


def table(rows: Sequence[Sequence[str]], right: Sequence[int] = ()) -> list[str]:
    """Aligned lines. Rich's own tables would wrap or cut sense ids to fit the window."""
    from rich.cells import cell_len

    cells = [list(map(printable, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - cell_len(cell))
        return padding + cell if column in right else cell + padding

    return ["  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in cells]


def _print(line: str, stream: Any) -> None:
    encoding = stream.encoding or "utf-8"
    print(printable(line).encode(encoding, "backslashreplace").decode(encoding), file=stream)
