"""Fills the templates. They escape all text, so that none of it can become markup."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from sasgrade_core.text.editors import tidied


def render(template: str, **data: object) -> str:
    return _templates().get_template(template).render(data)


def shown(value: object) -> str:
    """As a cell of a table of figures."""
    if value is None:
        return ""
    return f"{value:.4f}" if isinstance(value, float) else str(value)


def points(value: float) -> str:
    """To two decimals, without zeros at the end."""
    return f"{round(value, 2) + 0:g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def _excerpt(text: str, span: tuple[int, int]) -> str:
    """Without an editor's tags, also where the span cuts a pair of them apart."""
    tidy, places = tidied(text)
    return "".join(character for character, place in zip(tidy, places, strict=False) if span[0] <= place < span[1])


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("sasgrade_core.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "counted": counted,
        "excerpt": _excerpt,
        "points": points,
        "shown": shown,
        "thousands": "{:,}".format,
    }
    return environment
