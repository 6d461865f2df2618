"""Answers that try to instruct the language model that grades them. No defence against that is complete."""

import re

from sasgrade_core.answers.answer import Answer
from sasgrade_core.text.language import languages

_CONTROL_TOKEN = re.compile(r"<(?=[|｜]|/?s>|/?think>|/?[a-z]+_\w+>|</?SYS>>)|\[(?=/?[A-Z_]{4,}\])")
"""How the tokens start with which chat models end one message and begin another."""
_ENDS_A_MESSAGE = re.compile(r"<[|｜]\w+[|｜]>|\[/INST\]|<(start|end)_of_turn>")


def addresses_the_grader(answer: Answer) -> bool:
    """In any language that has a file, since a model obeys them all. A sign that the teacher's texts have is none."""
    question = answer.question
    text, teachers = " ".join(answer.text.split()), " ".join((question.prompt, *question.references))
    signs = [_ENDS_A_MESSAGE, *(sign for language in languages().values() for sign in language.to_the_grader)]
    return any(sign.search(text) and not sign.search(teachers) for sign in signs)


def inert(text: str) -> str:
    """A server reads control tokens in any message. A space of no width makes them plain text."""
    return _CONTROL_TOKEN.sub("\\g<0>\u200b", text)
