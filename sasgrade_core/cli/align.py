"""``align``."""

from typing import Annotated

from typer import Argument, Option

from sasgrade_core.cli.options import Encoding, ModelRef, RegistryUrl
from sasgrade_core.cli.terminal import progress
from sasgrade_core.errors import InputError, some_of, warn
from sasgrade_core.grading.model import Model
from sasgrade_core.paraphrase.aligner import MAX_ALIGNED_TOKENS, MAX_TRAINING_TOKENS, Aligner
from sasgrade_core.paraphrase.bitext import SentencePair
from sasgrade_core.parts import aligner, annotation
from sasgrade_core.registry.cache import open_bundle
from sasgrade_core.storage import Location
from sasgrade_core.storage.text import read_text
from sasgrade_core.workloads import batches

_WORDS_AT_ONCE = 20_000


def align(
    pairs: Annotated[str, Argument(metavar="PAIRS.tsv", help="Two tab-separated sentences a line, split on spaces.")],
    model: ModelRef,
    fit: Annotated[bool, Option("--fit", help="Also train on these pairs. The model is not changed.")] = False,
    encoding: Encoding = None,
    registry: RegistryUrl = None,
) -> None:
    """Align words. Prints one line of i-j links, counted from 0, per input line."""
    bundle = open_bundle(model, registry)
    sentences = read_pairs(Location.of(pairs), encoding)
    _check_lengths(pairs, sentences, fit=fit)
    toolkit = Model.checked(bundle).toolkit
    trained = Aligner(toolkit.get(aligner.PART).part, aligner.relations_in_context(toolkit))
    lemmas = toolkit.get(annotation.PART).annotator.lemmas
    with progress(f"Aligning {len(sentences):,} pairs"):
        lemmatized = [SentencePair(lemmas(source), lemmas(target)) for source, target in sentences]
        few_at_a_time = batches(sentences, lambda pair: len(pair[0]) + len(pair[1]), _WORDS_AT_ONCE)
        cosines = [table for some in few_at_a_time for table in trained.cosines(some)]
        aligned = trained.fit(lemmatized, cosines=cosines)[1] if fit else trained.align(lemmatized, cosines)
    for links in aligned:
        print(" ".join(f"{i}-{j}" for i, j in links))


def _check_lengths(file: str, sentences: list[tuple[list[str], list[str]]], *, fit: bool) -> None:
    shorter, longer = ([extreme(map(len, pair)) for pair in sentences] for extreme in (min, max))
    if cut := [line for line, length in enumerate(longer, 1) if length > MAX_ALIGNED_TOKENS]:
        warn(f"{file}: only the first {MAX_ALIGNED_TOKENS:,} words of a sentence are aligned. Lines: {some_of(cut)}")
    if not fit:
        return
    unused = [row + 1 for row in range(len(sentences)) if not shorter[row] or longer[row] > MAX_TRAINING_TOKENS]
    needs = f"two sentences of 1 to {MAX_TRAINING_TOKENS} words"
    if len(unused) == len(sentences):
        warn(f"--fit learns nothing from {file}, because no line has {needs}.")
    elif unused:
        warn(f"--fit learns only from lines with {needs}. {len(unused):,} of {file} are left out: {some_of(unused)}")


def read_pairs(file: Location, encoding: str | None = None) -> list[tuple[list[str], list[str]]]:
    lines = read_text(file, encoding).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    pairs = []
    for number, line in enumerate(lines if lines[-1] else lines[:-1], 1):
        if line.strip() and "\t" not in line:
            raise InputError(f"{file}, line {number} has no tab. Put one between the two sentences.")
        source, target, *_ = ([word for word in side.split(" ") if word] for side in f"{line}\t".split("\t"))
        pairs.append((source, target))
    return pairs
