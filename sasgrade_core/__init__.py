"""Scores short answers with a published model. Needs no Spark, Airflow or Java.

The names in ``__all__`` are the public Python API. Every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from sasgrade_core.answers.answer import Answer, Question
from sasgrade_core.errors import InputError, PassingFault, SasgradeError

if TYPE_CHECKING:
    from sasgrade_core.answers.formats.rubric_table import read_rubrics
    from sasgrade_core.answers.rubric import KeyPoint, Level, Rubric
    from sasgrade_core.grading.explanation import Explanation
    from sasgrade_core.grading.result import LevelResult, PointResult, Result, RubricResult
    from sasgrade_core.grading.scorer import Scorer
    from sasgrade_core.judges.language_model.reply import Opinion
    from sasgrade_core.judges.language_model.server import LanguageModel

__all__ = [
    "Answer",
    "Explanation",
    "InputError",
    "KeyPoint",
    "LanguageModel",
    "Level",
    "LevelResult",
    "Opinion",
    "PassingFault",
    "PointResult",
    "Question",
    "Result",
    "Rubric",
    "RubricResult",
    "SasgradeError",
    "Scorer",
    "read_rubrics",
]

# These load NumPy or SciPy. Airflow reads the table of parts each time it parses a DAG, and should not wait for that.
_IMPORTED_ON_USE = {
    "Explanation": "grading.explanation",
    "LanguageModel": "judges.language_model.server",
    "Opinion": "judges.language_model.reply",
    "Scorer": "grading.scorer",
    "read_rubrics": "answers.formats.rubric_table",
    **dict.fromkeys(("KeyPoint", "Level", "Rubric"), "answers.rubric"),
    **dict.fromkeys(("LevelResult", "PointResult", "Result", "RubricResult"), "grading.result"),
}


def __getattr__(name: str) -> object:
    if name not in _IMPORTED_ON_USE:
        raise AttributeError(f"module 'sasgrade_core' has no attribute '{name}'")
    return getattr(import_module(f"sasgrade_core.{_IMPORTED_ON_USE[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
