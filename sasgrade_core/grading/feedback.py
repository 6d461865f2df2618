"""A rubric's verdicts in words: its arithmetic for the teacher, and feedback for the learner.

Feedback holds only the rubric's own wording, so it never gives away another learner's answer.
"""

from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from sasgrade_core.answers.rubric import CONTRADICTED, CREDIT, MET, MISSING, PARTLY_MET, Rubric
from sasgrade_core.grading.result import LevelResult, PointResult
from sasgrade_core.text.language import FeedbackWords
from sasgrade_core.text.scripts import FULL_STOPS


def arithmetic(rubric: Rubric, points: Sequence[PointResult], max_grade: float) -> str:
    """Such as "1 + min(2, 1 + 1 + 1) - 1 = 2"."""
    terms: dict[str | int, list[float]] = {}
    for place, (point, result) in enumerate(zip(rubric.key_points, points, strict=True)):
        terms.setdefault(point.group if point.group in rubric.group_max else place, []).append(result.earned)
    written = [
        f"min({rubric.group_max[key]:g}, {_sum(earned)})" if isinstance(key, str) else _sum(earned)
        for key, earned in terms.items()
    ]
    earned = rubric.earned(np.array([CREDIT[point.verdict] for point in points]))
    text = f"{' + '.join(written).replace('+ -', '- ')} = {earned + 0:g}"
    scaled = float(rubric.scaled(earned))
    if rubric.scale:
        text += f", which the scale makes {scaled:g}"
    elif earned < 0:
        text += ", raised to 0"
    return text + _capped(scaled, rubric.cap(max_grade))


def arithmetic_of_levels(levels: Sequence[LevelResult], max_grade: float) -> str:
    total = sum(reached.level for reached in levels)
    text = f"{_sum([reached.level for reached in levels])} = {total:g}" if len(levels) > 1 else f"level {total:g}"
    return text + _capped(total, max_grade)


def _sum(numbers: Sequence[float]) -> str:
    return " + ".join(f"{number + 0:g}" for number in numbers)


def _capped(grade: float, max_grade: float) -> str:
    return f", capped at {max_grade:g}" if grade > max_grade else ""


def feedback(
    rubric: Rubric, points: Sequence[PointResult], wanting: Sequence[bool], told: Sequence[bool], words: FeedbackWords
) -> str:
    """On the key points that are ``told``. ``wanting`` says of each whether making it would still raise the grade."""
    sure = {MET: words.met, PARTLY_MET: words.partly_met, CONTRADICTED: words.contradicted, MISSING: words.missing}
    unsure = sure | {MET: words.perhaps_met, CONTRADICTED: words.perhaps_contradicted, MISSING: words.perhaps_missing}
    in_order = [openings[verdict] for verdict in sure for openings in (sure, unsure)]
    sentences: dict[str, list[str]] = {opening: [] for opening in (*in_order, words.misconception, words.perhaps_wrong)}
    for point, result, is_wanting in compress(zip(rubric.key_points, points, wanting, strict=True), told):
        if point.is_misconception and result.verdict != MET:
            continue
        if not point.is_misconception and result.verdict == MISSING and not is_wanting:
            continue
        if point.is_misconception:
            opening = words.misconception if result.is_sure else words.perhaps_wrong
        else:
            opening = (sure if result.is_sure else unsure)[result.verdict]
        sentences[opening].append(f"{opening} {_closed(result.key_point)}")
        if point.hint and opening != words.met:
            sentences[opening].append(f"{words.hint} {_closed(point.hint)}")
    return " ".join(sentence for of_verdict in sentences.values() for sentence in of_verdict)


def feedback_on_levels(rubric: Rubric, levels: Iterable[LevelResult], words: FeedbackWords) -> str:
    sentences = []
    for reached in levels:
        about = f"{reached.criterion}: " if reached.criterion else ""
        sentences.append(f"{about}{words.level} {_closed(reached.reason)}")
        higher = [level for level in rubric.criteria[reached.criterion] if level.points > reached.level]
        if higher:
            sentences.append(f"{words.next_level} {_closed(higher[0].description)}")
    return " ".join(sentences)


def _closed(text: str) -> str:
    text = " ".join(text.split())
    return text if text.endswith((".", "!", "?", *FULL_STOPS)) else f"{text}."
