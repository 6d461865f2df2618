"""What each flag means, for a reader who has not seen the docs."""

from sasgrade_core.answers import given_grades
from sasgrade_core.grading import grader, second_opinion, verdicts
from sasgrade_core.judges import attempt, entailment
from sasgrade_core.judges.exact import differences
from sasgrade_core.judges.exact import judge as exact

FLAG_MEANINGS: dict[str, str] = {
    attempt.BLANK: "The answer is empty, or nothing but punctuation.",
    attempt.NO_ATTEMPT: "It reads like “I don't know”, with no word of the question or the reference.",
    attempt.GIBBERISH: "Most of it is strings of letters that the model does not know as words.",
    attempt.OTHER_LANGUAGE: "It seems to be in another language than the model's, so its score says little.",
    attempt.COPIED: "It repeats the question and adds little.",
    attempt.HEAP: "It looks like a heap of keywords rather than a statement.",
    exact.NEGATED: "It has most of the reference's words, but adds or drops a word such as “not”.",
    entailment.CONTRADICTS: "It seems to say the opposite of the reference or of a key point.",
    exact.INCOMPLETE: "It is close to the reference, but leaves a part of it out.",
    attempt.TOO_LONG: "The answer and the reference are so long that they were compared only in part.",
    differences.VALUE: "It has another number, unit, date, letter, sign or formula than is asked for.",
    differences.ORDER: "It lists the right things in another order, where the order seems to matter.",
    differences.SWAP: "Two terms have changed places, which may reverse the meaning.",
    differences.OPTIONS: "It names the right option among others, and does not choose.",
    differences.TERM: "It has another term, or picks another option, than is asked for.",
    differences.LOOK_ALIKE: "It has a real word that is spelt nearly like the right one, as “alkene” is like “alkane”.",
    differences.CASE: "It has the right letters in another case, where that may change the meaning, as in “Aa”, “AA”.",
    differences.INDENTATION: "It has the reference's code, but a line lies in another block.",
    differences.FORM: "It lacks the form of a word, such as a tense or a plural, that is asked for.",
    differences.NEGATION: "It has the right words, but may deny what they say.",
    verdicts.MISCONCEPTION: "It seems to hold a misconception for which the rubric takes points away.",
    grader.ATTACHMENT: "It came with files, which the model does not read and which may hold the answer.",
    second_opinion.NO_VERDICT: "The language model gave no verdict on it, so it was graded without one.",
    second_opinion.ADDRESSED: "It seems to speak to the grader, so the language model's verdict does not count.",
    second_opinion.JUDGES_DISAGREE: "The language model and the other judges are far apart on it.",
    given_grades.RUBRIC_CHANGED: "The key points have changed since a person marked it. Its total stands meanwhile.",
    given_grades.GRADES_DISAGREE: "People have given these very words different grades.",
}
