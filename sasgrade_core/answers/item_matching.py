"""Which question of a questions file each item of a quiz export is. The wording comes before any number."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from sasgrade_core.answers.answer import Question
from sasgrade_core.answers.platform import Attempt, Response
from sasgrade_core.errors import some_of, warn
from sasgrade_core.text.editors import tidied
from sasgrade_core.text.folding import fold

_NUMBERING = re.compile(r"^q?\d+[a-z]?[.):] ")


class ItemMatcher:
    def __init__(self, questions: Mapping[str, Question], attempts: Sequence[Attempt]) -> None:
        """``questions`` go by their id. With none, the export's right answers make the questions."""
        self._by_id = questions
        self._by_wording: dict[str, list[Question]] = defaultdict(list)
        for question in questions.values():
            if wording := _wording(question.prompt):
                self._by_wording[wording].append(question)
        responses = [response for attempt in attempts for response in attempt.responses]
        prompts = defaultdict(set)
        for response in responses:
            prompts[response.question_id].add(response.question)
        self.drawn = {number for number, alike in prompts.items() if len(alike - {""}) > 1}
        """The numbers under which students got different questions."""
        self._asked = {_wording(response.question) for response in responses} - {""}
        self._places_agree = all(map(self._is_in_its_place, responses))
        self._reworded: list[Response] = []
        self._placed: list[Response] = []

    def questions_of(self, attempt: Attempt) -> list[Question | None]:
        """One for each of its responses."""
        if not self._by_id:
            return list(map(_with_right_answer, attempt.responses))
        alike = defaultdict(list)
        for response in attempt.responses:
            alike[_wording(response.question)].append(response.question_id)
        return [self._question(response, alike[_wording(response.question)]) for response in attempt.responses]

    def report_doubts(self) -> None:
        """Names the items that only a number has joined so far."""
        if self._reworded:
            warn(f"Joined by their id, though the questions file words them otherwise: {_listed(self._reworded)}")
        if self._placed:
            warn(f"Joined by their position alone. Check it, or add a column question: {_listed(self._placed)}")

    def _question(self, response: Response, ids_alike: list[str]) -> Question | None:
        """``ids_alike`` are those of the attempt's items with this wording, such as "Explain your choice"."""
        worded = self._by_wording.get(_wording(response.question))
        if not worded:
            return self._by_number(response)
        if response.place and len(worded) == len(ids_alike):
            return worded[ids_alike.index(response.question_id)]
        for question in worded:
            if question.id == response.question_id:
                return question
        return None if response.place else worded[0]

    def _by_number(self, response: Response) -> Question | None:
        has_id = response.question_id != response.place and response.question_id in self._by_id
        question = self._by_id.get(response.question_id if has_id else response.place or response.question_id)
        if question is None or _wording(question.prompt) in self._asked:
            return None
        if response.question_id in self.drawn:
            return None
        is_reworded = bool(question.prompt and response.question)
        if has_id:
            if is_reworded and _wording(question.prompt) not in _wording(response.question):
                self._reworded.append(response)
            return question
        if is_reworded or not self._places_agree:
            return None
        self._placed.append(response)
        return question

    def _is_in_its_place(self, response: Response) -> bool:
        """One that its wording finds under another number shows that the file counts differently."""
        worded = self._by_wording.get(_wording(response.question))
        return not worded or any(question.id == response.place for question in worded)


def _with_right_answer(response: Response) -> Question | None:
    return Question((response.reference,), response.question, id=response.question_id) if response.reference else None


def _listed(responses: Sequence[Response]) -> str:
    labels = (f"{response.place or response.question_id} {response.question[:40]}".strip() for response in responses)
    return some_of(labels, "; ")


@lru_cache(maxsize=4096)
def _wording(text: str) -> str:
    """Without LaTeX, a number in front or a closing sign."""
    return _NUMBERING.sub("", " ".join(fold(tidied(text)[0]).split())).rstrip(" ?.:")
