"""Prints a table of figures, and writes it wherever the docs have ``<!-- NAME -->`` and ``<!-- /NAME -->``."""

import re
from collections.abc import Iterable, Mapping, Sequence

from benchmarks.data import DOCS
from benchmarks.timing import HEADERS, Cost


def write_table(name: str, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [headers, ["---"] * len(headers), *([_cell(value) for value in row] for row in rows)]
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    print(table, flush=True)
    place = re.compile(f"(<!-- {name} -->\n).*?(<!-- /{name} -->)", re.DOTALL)
    for page in (DOCS / "figures.md", DOCS.parent / "README.md"):
        page.write_text(place.sub(lambda marks: f"{marks[1]}{table}{marks[2]}", page.read_text()))


def write_costs(name: str, costs: Mapping[str, Cost]) -> None:
    """The first is the peer."""
    peer = next(iter(costs.values()))
    rows = ([work, *cost.cells(), f"{peer.wall / cost.wall:.2f}"] for work, cost in costs.items())
    write_table(name, ("Work", *HEADERS, "Times as fast"), rows)


def _cell(value: object) -> str:
    if value is None:
        return ""
    return f"{value:.3f}" if isinstance(value, float) else str(value)
