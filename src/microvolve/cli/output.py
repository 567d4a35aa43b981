"""Tables on standard output and progress on standard error. Users' text is never read as markup."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from microvolve.cli.interrupts import ending_with
from microvolve.files import json_text
from microvolve.names import printable

if TYPE_CHECKING:
    from microvolve.games.results import FightResult

UNWRAPPED_COLUMNS = 200
LOG_SECONDS = 5.0  # between lines of progress, where there is no terminal to draw a bar on
COMPILING = "Compiling what this needs for the first time. Later runs will start at once."


def _console() -> Console:
    return Console(width=None if sys.stdout.isatty() else UNWRAPPED_COLUMNS)


def print_json(document: object) -> None:
    print(json_text(document), end="")


def print_line(text: str, style: str = "") -> None:
    _console().print(Text(printable(text), style), soft_wrap=True)


def print_table(title: str, rows: Iterable[Sequence[object]], headings: Sequence[str] = ()) -> None:
    table = Table(box=None, show_header=bool(headings), header_style="dim", padding=(0, 0, 0, 2))
    for heading in headings:
        table.add_column(Text(printable(heading), overflow="fold"))
    for row in rows:
        table.add_row(*(Text(printable(str(cell)), overflow="fold") for cell in row))
    print_line(title, "bold")
    console = _console()
    for segments in console.render_lines(table, pad=False):
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        console.print(line, soft_wrap=True)
    print()


def print_result(result: "FightResult") -> None:
    print_table(result.title, result.summary())


class Bar:
    """Off a terminal, it is a line now and then, and one for each new stage."""

    def __init__(self, progress: Progress, label: str, total: int | None) -> None:
        self._progress, self._label = progress, label
        self._task = progress.add_task(label, total=total, detail="")
        self._announced, self._compiling = False, ""
        self._logged = time.monotonic()

    def advance(self, games: int) -> None:
        self._progress.advance(self._task, games)
        self._log(False)

    def show(self, label: str, done: int, total: int, detail: str = "") -> None:
        label, detail = printable(label), printable(detail)
        is_new, self._label = label != self._label, label
        self._progress.update(self._task, description=label, completed=done, total=total, detail=detail)
        self._log(is_new)

    @contextmanager
    def compiling(self) -> Iterator[Callable[[int, int], None]]:
        outer = self._compiling
        with ending_with(self._progress.stop, at_once=True):
            if not self._announced:
                self._announced, self._logged = True, time.monotonic()
                self._progress.console.print(COMPILING, markup=False, highlight=False)
            self._describe(outer or "compiling")
            yield lambda done, parts: self._describe(f"compiling, {done / parts:.0%} done")
        self._describe(outer)

    def _describe(self, compiling: str) -> None:
        self._compiling = compiling
        self._progress.update(self._task, description=compiling or self._label)
        if compiling:
            self._log(False)

    def _log(self, at_once: bool) -> None:
        if self._progress.disable and (at_once or time.monotonic() - self._logged >= LOG_SECONDS):
            self._logged, task = time.monotonic(), self._progress.tasks[0]
            count = f"games so far: {task.completed:,.0f}" if task.completed else ""
            count = f"{task.completed:,.0f}/{task.total:,.0f}" if task.total else count
            line = self._compiling or "  ".join(filter(None, [self._label, count, task.fields["detail"]]))
            print(line, file=sys.stderr, flush=True)


@contextmanager
def progress_bar(label: str, total: int | None = None) -> Iterator[Bar]:
    """Also says when code is being compiled."""
    from microvolve.compiler import on_compile

    console = Console(stderr=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=20),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[detail]}", markup=False),
    )
    progress = Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_interactive
    )
    with progress, ending_with(progress.stop):
        bar = Bar(progress, printable(label), total)
        token = on_compile.set(bar.compiling)
        try:
            yield bar
        finally:
            on_compile.reset(token)
