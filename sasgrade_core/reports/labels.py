"""How a page names a question, and the learner behind an answer."""

from sasgrade_core.answers.answer import Answer, Question


def question_heading(question: Question) -> str:
    return " · ".join(filter(None, (question.id, question.prompt))) or question.references[0]


def who_wrote(answer: Answer) -> list[str]:
    """The learner's name and id, and the answer's id, as far as the table gives them."""
    learner = list(dict.fromkeys(filter(None, (answer.name, answer.student))))
    if not answer.id or answer.id in learner:
        return learner
    return [*learner, f"(answer {answer.id})" if learner else f"Answer {answer.id}"]
