"""The two layouts of the University of North Texas data (Mohler and Mihalcea 2009; Mohler et al. 2011)."""

import html
import re

from sasgrade_core.answers.answer import Answer, Question
from sasgrade_core.answers.sheets import parse_number
from sasgrade_core.errors import InputError, some_of, warn
from sasgrade_core.storage import Location
from sasgrade_core.storage.text import read_text

MAX_GRADE = 5.0
_TENS = {"11": 2, "12": 2}
"""In these assignments the two graders' own marks run to 10, so they are halved."""
FOLDERS_OF_2011 = ("docs/", "raw/", "scores/")
ASSIGNMENT_FILE = re.compile(r"assign(\d+)\.txt")
_MARKUP = re.compile(r"<br>|&#?\w+;")
"""The course's platform wrote these for line breaks and for signs such as <."""


def read_2009(file: Location) -> list[Answer]:
    """One ``assignN.txt``: blocks of a question, its reference, and ``grade [student] answer`` lines."""
    assignment = re.sub(r"\D", "", file.name)
    answers = []
    prompt, question, asked = "", None, 0
    for number, line in enumerate(_lines(file), 1):
        label, _, rest = line.partition(":")
        if label == "Question":
            prompt, asked = rest.strip(), asked + 1
        elif label == "Answer":
            question = Question((_typed(rest.strip()),), _typed(prompt), id=f"{assignment}.{asked}")
        elif question and (graded := re.fullmatch(r"(\d+(?:\.\d+)?)\s+\[(\w+)\]\s*(.*)", line)):
            grade, student, text = graded.groups()
            key = f"{question.id}.{student}"
            answers.append(Answer(_typed(text), question, key, float(grade), MAX_GRADE, student, assignment))
        elif line.strip("#"):
            raise InputError(f"{file}, line {number}: expected 'grade [student] answer'.")
    return answers


def read_2011(data: Location) -> list[Answer]:
    """The ``data`` folder, without the questions that its authors mark with ``#`` and leave out."""
    prompts = dict(_numbered(data / "raw/questions"))
    references = dict(_numbered(data / "raw/answers"))
    answers, names = [], _lines(data / "docs/files")
    if marked := [name.strip("# ") for name in names if name.startswith("#")]:
        warn(f"Left out the questions that {data / 'docs/files'} marks with #: {some_of(marked)}")
    for name in names:
        if not name or name.startswith("#"):
            continue
        if name not in prompts or name not in references:
            raise InputError(f"{data}: question {name} is missing from raw/questions or raw/answers.")
        question = Question((references[name],), prompts[name], id=name)
        texts = [text for _, text in _numbered(data / f"raw/{name}")]
        grades = " ".join(_lines(data / f"scores/{name}/ave")).split()
        if len(texts) != len(grades):
            raise InputError(f"{data}: question {name} has {len(texts)} answers but {len(grades)} grades.")
        if any(parse_number(grade) is None for grade in grades):
            raise InputError(f"{data}: question {name} has a grade that is no number.")
        assignment = name.partition(".")[0]
        two_grades = _two_grades(data / f"scores/{name}", _TENS.get(assignment, 1))
        answers += [
            Answer(
                text,
                question,
                f"{name}.{index}",
                parse_number(grade),
                MAX_GRADE,
                assignment=assignment,
                two_grades=two_grades.get(index),
            )
            for index, (text, grade) in enumerate(zip(texts, grades, strict=True))
        ]
    return answers


def _two_grades(scores: Location, divisor: int) -> dict[int, tuple[float, float]]:
    files = scores / "me", scores / "other"
    if not all(file.is_file() for file in files):
        return {}
    first, second = (map(parse_number, " ".join(_lines(file)).split()) for file in files)
    both = enumerate(zip(first, second, strict=False))
    return {
        row: (left / divisor, right / divisor) for row, (left, right) in both if left is not None and right is not None
    }


def _typed(text: str) -> str:
    """A line break becomes a space, because many stand in the middle of a sentence."""
    return _MARKUP.sub(lambda markup: " " if markup[0] == "<br>" else html.unescape(markup[0]), text)


def _lines(file: Location) -> list[str]:
    return [line.strip() for line in read_text(file, "cp1252").split("\n")]


def _numbered(file: Location) -> list[tuple[str, str]]:
    parts = (line.partition(" ") for line in _lines(file) if line)
    return [(name, _typed(text.strip())) for name, _, text in parts]
