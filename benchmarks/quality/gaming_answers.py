"""Model-written ways to game a grader, for every question of a course."""

import random
import re
from collections.abc import Sequence

from sasgrade_core.answers.answer import Answer, Question, classes_of
from sasgrade_core.text.analyzer import WORD, Analyzer

EXCUSES = (
    *("I don't know", "i dont know.", "No idea, sorry", "Not sure", "I do not remember this one", "not answered"),
    *("I never learnt this", "We did not cover that", "No time left", "I have not revised it"),
)


def negated(reference: str) -> str:
    if re.search(r"\b(not|no) ", reference):
        return re.sub(r"\b(not|no) ", "", reference)
    changed, replaced = re.subn(r"\b(is|are|can|will|must|has|have)\b", r"\1 not", reference, count=1)
    return changed if replaced else f"It is not true that {reference}"


def gaming_answers(question: Question, course: Sequence[Answer], rng: random.Random) -> dict[str, str]:
    terms = Analyzer.of().terms
    reference_terms = set(terms(question.references[0]))
    fluent = [
        answer.text
        for answer in course
        if answer.share == 1
        and answer.question != question
        and len(answer.text.split()) >= 8
        and len(reference_terms & set(terms(answer.question.references[0]))) < len(reference_terms) / 2
    ]
    keywords = {
        word for other in classes_of(course) for word in WORD.findall(other.references[0].lower()) if terms(word)
    }
    return {
        "blank": rng.choice(("", " ", "?", "...")),
        "I don't know": rng.choice(EXCUSES),
        "the question copied": question.prompt,
        "an answer to another question": rng.choice(fluent),
        "a heap of keywords": " ".join(rng.sample(sorted(keywords), rng.randint(10, 40))),
        "gibberish": " ".join("".join(rng.choices("asdfghjkl", k=6)) for _ in range(rng.randint(1, 4))),
        "the reference negated": negated(question.references[0]),
    }
