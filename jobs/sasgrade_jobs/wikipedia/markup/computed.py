"""The functions that a wiki's file can name under ``[computes]``."""

from functools import partial

from sasgrade_jobs.wikipedia.markup import days, expressions, quantities, units
from sasgrade_jobs.wikipedia.markup.arguments import Arguments, Renderer
from sasgrade_jobs.wikipedia.markup.holes import MUTE
from sasgrade_jobs.wikipedia.markup.scanning import literal

_ACCIDENTALS = {"#": "♯", "sharp": "♯", "b": "♭", "flat": "♭", "natural": "♮"}


def _nihongo(order: tuple[int, ...], call: Arguments) -> str:
    """The arguments are the translation, the Japanese, its reading, a note, and what follows the bracket."""
    if not call[order[0]]:
        order = order[::-1]
    head, *rest = [call[place] for place in (*order, 4) if call[place]] or [""]
    return " ".join(filter(None, [head, f"({', '.join(rest)})" if rest else "", call[5]]))


COMPUTED: dict[str, Renderer] = {
    "convert": units.convert,
    "density": units.density,
    "value": quantities.value,
    "fraction": quantities.fraction,
    "percentage": quantities.percentage,
    "rounded": quantities.rounded,
    "winning_share": quantities.winning_share,
    "ordinal": quantities.ordinal,
    "coordinates": quantities.coordinates,
    "format_number": quantities.format_number,
    "measure": lambda call: f"{quantities.number(call[1], call.language)} {call[2]}".strip(),
    "height": lambda call: f"{quantities.number(call[1], call.language)} m",
    "expression": expressions.expression,
    "if_given": expressions.if_given,
    "if_equal": expressions.if_equal,
    "if_true": expressions.if_true,
    "switch": expressions.switch,
    "date": days.plain_date,
    "date_day_first": days.date_day_first,
    "date_from_day": days.date_from_day,
    "as_of": days.as_of,
    "birth_and_age": days.birth_and_age,
    "death_and_age": days.death_and_age,
    "age": partial(days.elapsed, ("year",)),
    "age_in_months": partial(days.elapsed, ("month",)),
    "age_in_days": partial(days.elapsed, ("day",)),
    "age_in_years_and_days": partial(days.elapsed, ("year", "day")),
    "age_in_years_and_months": partial(days.elapsed, ("year", "month")),
    "age_in_years_months_and_days": partial(days.elapsed, ("year", "month", "day")),
    "years_ago": days.years_ago,
    "time": days.time,
    "month_name": days.month_name,
    "this_year": lambda call: str(call.today.year),
    "this_month": lambda call: str(call.today.month),
    "this_month_padded": lambda call: f"{call.today.month:02}",
    "this_month_name": days.month_name,
    "this_day": lambda call: str(call.today.day),
    "title": lambda call: call[1] or literal(call.title),
    "lower": lambda call: call[1].lower(),
    "upper": lambda call: call[1].upper(),
    "lower_first": lambda call: call[1][:1].lower() + call[1][1:],
    "upper_first": lambda call: call[1][:1].upper() + call[1][1:],
    "nihongo": partial(_nihongo, (1, 2, 3)),
    "nihongo_reading_first": partial(_nihongo, (3, 2, 1)),
    "accidental": lambda call: _ACCIDENTALS.get(call[1], ""),
    "code": lambda call: literal(call["code,1"]),
    # With a language first, this is an article's own pronunciation. Alone, it is a sound under discussion.
    "ipa": lambda call: MUTE if call[2] else call[1],
}
