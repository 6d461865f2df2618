"""The ``[aligner]`` section. The defaults of the priors were chosen on the training files of three alignment sets."""

from typing import Literal

from pydantic import Field

from sasgrade_core.records import Record


class AlignerSettings(Record):
    model: Literal["priors", "plain"] = "priors"
    """``plain`` is GIZA-style: no priors, and each direction trained alone."""
    model1_iterations: int = Field(1, ge=0)
    hmm_iterations: int = Field(3, ge=0)
    null_probability: float = Field(0.2, gt=0, lt=1)
    prior_weight: float = Field(14, ge=0)
    link_threshold: float = Field(0.35, gt=0, lt=1)

    correct_weight: float = Field(10, ge=0)
    """For pairs with a correct answer, and those of a reference with the text."""
    incorrect_weight: float = Field(1, ge=0)
    sentence_identity_weight: float = Field(10, ge=0)
    identity_weight: float = Field(20, ge=0)
    """For each word paired with itself."""
    synonym_weight: float = Field(0, ge=0)
    min_learners: int = Field(5, ge=1)
    """A word that fewer learners used is kept out of the bundle, unless a teacher's text or the corpus has it."""

    boundaries: Literal["basic", "chunk"] = "chunk"
    direction: Literal["unidirectional", "bidirectional"] = "unidirectional"
    window: int = Field(5, ge=1)
    min_fragment: int = Field(1, ge=1)
    given_weight: float = Field(0.25, ge=0, le=1)
    """What a word counts that only repeats the question."""
