"""Results go to standard output, progress to standard error. Users' text is never markup or an escape code."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sasgrade_core.progress import listening

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_PIPED_WIDTH = 160
_PAGE_ROWS = 1000
_LOG_EVERY_SECONDS = 5


def printable(text: str) -> str:
    return _CONTROL.sub("�", text.replace("\r\n", "\n"))


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], right: Sequence[str] = ()) -> None:
    """A long table is laid out page by page, which bounds its memory."""
    console, rows = Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH), list(rows)
    for start in range(0, len(rows) or 1, _PAGE_ROWS):
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        for header in headers:
            table.add_column(Text(printable(header)), justify="right" if header in right else "left", overflow="fold")
        for row in rows[start : start + _PAGE_ROWS]:
            table.add_row(*(Text(printable(str(cell))) for cell in row))
        console.print(table)


@contextmanager
def progress(title: str) -> Iterator[Callable[[str], None]]:
    """A spinner on a terminal; elsewhere, a line now and then."""
    if sys.stderr.isatty():
        with Console(stderr=True).status(Text(title)) as status:

            def show(detail: str) -> None:
                status.update(Text(f"{title}: {detail}"))

            with listening(show):
                yield show
        return
    last = time.monotonic()

    def log(detail: str) -> None:
        nonlocal last
        if time.monotonic() - last > _LOG_EVERY_SECONDS:
            say(f"{title}: {detail}")
            last = time.monotonic()

    with listening(log):
        yield log
