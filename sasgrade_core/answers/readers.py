"""Picks the reader for a file or folder."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePath
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException, ElementTree

from sasgrade_core.answers import sheets
from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.formats import creg, mohler, semeval
from sasgrade_core.answers.formats.table import read_table
from sasgrade_core.answers.rubric_set import RubricSet
from sasgrade_core.errors import InputError, some_of, warn
from sasgrade_core.storage import Location


def read_answers(
    source: Location,
    columns: Columns | None = None,
    *,
    beside: Sequence[Answer] = (),
    lenient: bool = False,
    rubrics: RubricSet | None = None,
    may_be_empty: bool = False,
) -> list[Answer]:
    """All answers at ``source``, in their order there.

    A table without ``max_grade`` takes its scales from the answers ``beside`` it. If ``lenient``, a grade that is no
    number is none.
    """
    rubrics = rubrics or RubricSet({})
    table = partial(read_table, columns=columns or Columns(), beside=beside, lenient=lenient, rubrics=rubrics)
    answers = _read_file(source, table) if source.is_file() else _read_folder(source, table)
    if not answers and not may_be_empty:
        raise InputError(f"{source} holds no answers. Add a row under the header.")
    return rubrics.given_to(answers) if rubrics else answers


def files_read(source: Location) -> list[Location]:
    """Those that ``read_answers`` may open."""
    if source.is_file():
        return [source]
    files = source.files()
    if data := _mohler_2011(source, files):
        return [file for file in files if file.relative_to(data).startswith(mohler.FOLDERS_OF_2011)]
    top_level = [file for file in files if file.parent == source]
    return [*_tables(top_level, "answers"), *_tables(top_level, "questions"), *filter(_is_of_a_corpus, top_level)]


def _mohler_2011(folder: Location, files: Sequence[Location]) -> Location | None:
    return next((data for data in (folder, folder / "data") if data / "docs/files" in files), None)


def _tables(files: Sequence[Location], name: str) -> list[Location]:
    return [file for file in files if file.suffix in sheets.SUFFIXES and _stem(file).lower() == name]


def _is_of_a_corpus(file: Location) -> bool:
    return file.suffix == ".xml" or bool(mohler.ASSIGNMENT_FILE.fullmatch(file.name))


def _read_folder(folder: Location, table: Callable[..., list[Answer]]) -> list[Answer]:
    files = folder.files()
    if not files:
        raise InputError(f"{folder} does not exist, or is empty. Check the path.")
    if data := _mohler_2011(folder, files):
        return mohler.read_2011(data)
    top_level = [file for file in files if file.parent == folder]
    if answers := _one_table(top_level, "answers"):
        return table(answers, _one_table(top_level, "questions"))
    below = sorted({file.parent.relative_to(folder) for file in files if _is_of_a_corpus(file)} - {""})
    answer_files = [file for file in top_level if _is_of_a_corpus(file)]
    if not answer_files:
        hint = f"one of its folders: {some_of(below)}" if below else "a table, or a folder with answers.csv"
        raise InputError(f"{folder} holds no answers itself. Name {hint}.")
    if below:
        warn(f"The answers in these folders of {folder} are not read: {some_of(below)}")
    return [answer for file in answer_files for answer in _read_file(file, table)]


def _one_table(files: Sequence[Location], name: str) -> Location | None:
    tables = _tables(files, name)
    if len(tables) > 1:
        warn(f"{tables[-1]} is read, and not {some_of(tables[:-1])}. Keep just one of them in the folder.")
    return tables[-1] if tables else None


def _read_file(file: Location, table: Callable[..., list[Answer]]) -> list[Answer]:
    sheets.check_size(file)
    if mohler.ASSIGNMENT_FILE.fullmatch(file.name):
        return mohler.read_2009(file)
    if file.suffix == ".xml":
        return _read_xml(file)
    sheets.check_suffix(file)
    return table(file)


def _read_xml(file: Location) -> list[Answer]:
    content = file.read()
    try:
        root = ElementTree.fromstring(content)
        if root.tag == "CAMCorpus":
            return creg.read_creg(root, _stem(file))
        if root.tag == "question":
            return semeval.read_question(root)
    except (ParseError, DefusedXmlException, InputError) as error:
        raise InputError(f"{file}: {error}") from None
    raise InputError(f"{file} starts with <{root.tag}>. Expected CREG's <CAMCorpus> or SemEval's <question>.")


def _stem(file: Location) -> str:
    return PurePath(file.name).stem
