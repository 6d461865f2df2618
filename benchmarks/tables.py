"""Writes figures into the docs, between ``<!-- NAME -->`` and ``<!-- /NAME -->``."""

import re
from collections.abc import Iterable, Mapping, Sequence

from benchmarks.data import DOCS
from benchmarks.timing import HEADERS, Cost


def write_table(page: str, name: str, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [headers, ["---"] * len(headers), *([_cell(value) for value in row] for row in rows)]
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    print(table, flush=True)
    file = DOCS / page
    place = re.compile(f"(<!-- {name} -->\n).*?(<!-- /{name} -->)", re.DOTALL)
    text, replaced = place.subn(lambda marks: f"{marks[1]}{table}{marks[2]}", file.read_text())
    if not replaced:
        raise LookupError(f"{file} has no place for the table {name}")
    file.write_text(text)


def write_costs(name: str, costs: Mapping[str, Cost]) -> None:
    """The first is the peer."""
    peer = next(iter(costs.values()))
    rows = ([work, *cost.cells(), f"{peer.wall / cost.wall:.2f}"] for work, cost in costs.items())
    write_table("performance.md", name, ("Work", *HEADERS, "Times as fast"), rows)


def _cell(value: object) -> str:
    if value is None:
        return ""
    return f"{value:.3f}" if isinstance(value, float) else str(value)
