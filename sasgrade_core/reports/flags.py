"""What each flag means, for a reader who has not seen the docs."""

from sasgrade_core.grading import checks, gaming, review
from sasgrade_core.grading.rubrics import key_points
from sasgrade_core.measures.exact import differences

FLAG_MEANINGS: dict[str, str] = {
    gaming.BLANK: "The answer is empty, or nothing but punctuation.",
    gaming.NO_ATTEMPT: "It reads like “I don't know”, with no word of the question or the reference.",
    gaming.GIBBERISH: "Most of it is strings of letters that the model does not know as words.",
    gaming.OTHER_LANGUAGE: "It seems to be in another language than the model's, so its score says little.",
    gaming.COPIED: "It repeats the question and adds little.",
    gaming.HEAP: "It looks like a heap of keywords rather than a statement.",
    gaming.NEGATED: "It has most of the reference's words, but adds or drops a word such as “not”.",
    gaming.OFF_TOPIC: "It looks like the answer to another question.",
    checks.CONTRADICTS: "It seems to say the opposite of the reference or of a key point.",
    checks.MAY_CONTRADICT: "It may go against the reference or a key point, but right answers can look like that too.",
    checks.UNSUPPORTED: "The value or term that is asked for was not found in it.",
    checks.INCOMPLETE: "It is close to the reference, but leaves a part of it out.",
    checks.TOO_LONG: "The answer and the reference are so long that they were compared only in part.",
    differences.VALUE: "It has another number, unit, date, letter, sign or formula than is asked for.",
    differences.ORDER: "It lists the right things in another order, where the order seems to matter.",
    differences.SWAP: "Two terms have changed places, which may reverse the meaning.",
    differences.OPTIONS: "It names the right option among others, and does not choose.",
    differences.TERM: "It has another term, or picks another option, than is asked for.",
    differences.LOOK_ALIKE: "It has a real word that is spelt nearly like the right one, as “alkene” is like “alkane”.",
    differences.FORM: "It lacks the form of a word, such as a tense or a plural, that is asked for.",
    differences.NEGATION: "It has the right words, but may deny what they say.",
    key_points.MISCONCEPTION: "It seems to hold a misconception for which the rubric takes points away.",
    key_points.NOT_IN_RUBRIC: "Most of what it says matches no key point, so it may be right in its own way.",
    review.ATTACHMENT: "It came with files, which the model does not read and which may hold the answer.",
}
