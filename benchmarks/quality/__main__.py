"""Usage: python -m benchmarks.quality [STUDY [ARGUMENT ...]]"""

import sys
import warnings
from importlib import import_module

from sasgrade_core.errors import InputWarning

STUDIES = {
    "new_courses": "The ready model on each course, with nothing fitted on it. Arguments: languages, by default en",
    "parts": "What each part of a bundle adds on those courses, and the figures on every model's card",
    "key_points": "How often the verdicts on key points agree with people's marks",
    "ablations": "The same, without each of the grader's mechanisms in turn",
    "cases": "The hard cases in tests/data. Arguments: models, by default ready",
    "rubric_totals": "A rubric, given more and more totals",
    "judge": "Recorded verdicts of language models as the judge",
    "taught": "A fast model that those verdicts teach",
    "review": "A simulated teacher on the review page",
    "mohler2011": "A trained grader, with each assignment held out",
    "semeval": "A grader trained on SciEntsBank",
    "alice": "A grader trained in German",
    "mohler2009": "The tables of Mohler and Mihalcea 2009",
    "corpora": "Corpora chosen for a course, or read from a book. Arguments: course, books",
    "koleva2014": "The tables of Koleva et al. 2014",
    "rare_words": "The aligner and a trained grader, with and without the words that few learners typed",
    "alignment": "Word alignment, beside eflomal",
    "word_similarity": "WordSim-353 and the Lee documents",
    "adapter": "Train the adapters, and write them into the source. Arguments: languages, by default en and de",
    "fit": "Fit the shipped weights, and write them into the source",
}

if __name__ == "__main__":
    study, *arguments = sys.argv[1:] or ["new_courses"]
    if study not in STUDIES:
        sys.exit("\n".join([__doc__, *(f"  {name:16} {about}" for name, about in STUDIES.items())]))
    warnings.simplefilter("ignore", InputWarning)  # Each draw of grades would have its own.
    import_module(f"benchmarks.quality.{study}").main(*arguments)
