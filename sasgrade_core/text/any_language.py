"""Any language by its ISO 639-1 code: from its own file if it has one, and else from what libraries know of it."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

import Stemmer

from sasgrade_core.errors import InputError
from sasgrade_core.text.folding import fold
from sasgrade_core.text.language import (
    ENGLISH,
    Grammar,
    Language,
    Meaning,
    Terms,
    ValueWords,
    WikipediaWords,
    languages,
)

LIBRARIES = ("icu4py", "simplemma")
"""Beside the stemmer, these shape the terms of a language that has no file."""
_WITHOUT_WORD_BREAKS = ("Tibt", "Yiii")
"""These scripts put no space between words, and ICU has no dictionary for them."""
_FULL_DICTIONARIES = ("fr", "it", "nl", "pt")
"""pyspellchecker's others lack too many inflected forms, which would be repaired as slips."""
_OTHER_CODES = {"no": "nb", "nb": "no", "nn": "no", "bs": "hbs", "hr": "hbs", "sr": "hbs"}
"""Under which a library may know a language."""


def language_of(code: str) -> Language:
    return languages().get(code) or _from_libraries(code)


def language_or_english(code: str) -> Language:
    """For the code of a wiki or of a bundle, which need not be one that a profile can name here."""
    try:
        return language_of(code)
    except InputError:
        return languages()[ENGLISH]


@cache
def _from_libraries(code: str) -> Language:
    import stopwordsiso

    locale, codes = _locale(code), (code, _OTHER_CODES.get(code, code))
    months = [locale.months["format"]["wide"][number] for number in range(1, 13)]
    days = [locale.days["format"]["wide"][number] for number in range(7)]
    stemmer = next(filter(_has_stemmer, codes), "")
    stop_words = stopwordsiso.stopwords(next(filter(stopwordsiso.has_lang, codes), code))
    decimal_comma = locale.number_symbols["latn"]["decimal"] == ","
    return Language(
        code=code,
        name=locale.english_name,
        months=tuple(months),
        probes=[(" ".join(months[:6]), " ".join(months[3:9])), (" ".join(days[:4]), " ".join(days[2:]))],
        terms=Terms(
            stemmer=stemmer,
            lemmatizer="" if stemmer else next(filter(_has_lemmas, codes), ""),
            stop_words=frozenset(fold(word) for word in stop_words if word[:1].isalpha() and " " not in word),
        ),
        grammar=Grammar(dictionary=code if code in _FULL_DICTIONARIES else ""),
        meaning=Meaning(negators=frozenset(fold(_others()["negators"].get(code, "")).split())),
        values=ValueWords(numbers=code if _has_number_words(code) else "", decimal_comma=decimal_comma),
        wikipedia=WikipediaWords(
            decimal_comma=decimal_comma, date_titles=("{number}年?", r"\d+\.? (de )?{month}", r"{month} ?\d+日?")
        ),
    )


def _locale(code: str) -> Any:
    from babel import Locale, localedata
    from babel.core import get_global

    if not re.fullmatch("[a-z]{2}", code) or not (localedata.exists(code) or code in get_global("language_aliases")):
        raise InputError(f"There is no language '{code}'. Give its two-letter ISO 639-1 code, such as en, de or pt.")
    locale = Locale(Locale.parse(code).language)
    script = get_global("likely_subtags").get(locale.language, "_").split("_")[1]
    if script in _WITHOUT_WORD_BREAKS:
        raise InputError(
            f"{locale.english_name} is written in the {Locale(ENGLISH).scripts[script]} script, in which sasgrade "
            "cannot tell where a word ends."
        )
    return locale


@cache
def _others() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("sasgrade_core.text") / "other_languages.toml").read_text("utf-8"))


def _has_stemmer(code: str) -> bool:
    try:
        Stemmer.Stemmer(code)
    except KeyError:
        return False
    return True


def _has_lemmas(code: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return code in SUPPORTED_LANGUAGES


def _has_number_words(code: str) -> bool:
    from text_to_num import alpha2digit

    try:
        alpha2digit("", code)
    except ValueError:
        return False
    return True
