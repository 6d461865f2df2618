"""Languages that come from libraries, and their scripts. The sentences here are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sasgrade_core.answers.language_check import is_foreign
from sasgrade_core.errors import InputError
from sasgrade_core.judges.exact.comparison import Compared
from sasgrade_core.judges.exact.differences import mismatches
from sasgrade_core.judges.exact.items import ItemReader
from sasgrade_core.judges.exact.sameness import is_same
from sasgrade_core.text.analyzer import Analyzer, words_in
from sasgrade_core.text.any_language import language_of, text_rules
from sasgrade_core.text.editors import tidied
from sasgrade_core.text.sentences import split_sentences


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("पौधे भोजन बनाते हैं।", ["पौधे", "भोजन", "बनाते", "हैं"]),
        ("தாவரங்கள் வளர்கின்றன", ["தாவரங்கள்", "வளர்கின்றன"]),
        ("植物利用阳光和CO2。", ["植物", "利用", "阳光", "和", "CO2"]),
        ("植物は水を吸収する", ["植物", "は", "水", "を", "吸収", "する"]),
        ("พืชใช้น้ำ", ["พืช", "ใช้", "น้ำ"]),
        ("الْمَاءُ يغلي", ["الْمَاءُ", "يغلي"]),
        ("식물은 자란다", ["식물은", "자란다"]),
    ],
)
def test_words_are_found_in_every_script(text, words):
    assert words_in(text) == words
    assert words_in(tidied(text)[0]) == [tidied(word)[0] for word in words]


@pytest.mark.parametrize(
    ("code", "sentences"),
    [
        ("hi", ["पानी उबलता है।", "भाप बनती है।"]),
        ("zh", ["水会沸腾。", "为什么?", "因为「很热。」", "然后变成气体"]),
        ("ar", ["لماذا يغلي؟", "لأنه ساخن."]),
    ],
)
def test_sentences_are_found_in_every_script(code, sentences):
    text = ("" if code == "zh" else " ").join(sentences)
    assert [text[tokens[0][0] : tokens[-1][1]] for tokens in split_sentences(text, Analyzer.of(code))] == sentences


@given(st.text("aé1.。 水植物のはपौधेพืชน้ำํา\u200c🙂", max_size=30))
def test_tokens_cover_a_text_once_and_in_order(text):
    spans = [span for sentence in split_sentences(text, Analyzer.of("zh")) for span in sentence]
    assert "".join(text[start:end] for start, end in spans) == "".join(text.split())


@pytest.mark.parametrize(
    ("code", "one", "other"),
    [
        ("pt", "as células", "célula"),
        ("ru", "клетками", "клетка"),
        ("uk", "клітинами", "клітина"),
        ("hi", "लड़कों", "लड़के"),
        ("tr", "İnsanlar", "insan"),
        ("fa", "کتاب\u200cها", "کتابها"),
    ],
)
def test_forms_of_a_word_are_one_term(code, one, other):
    terms = Analyzer.of(code).terms
    assert terms(one) == terms(other)
    assert len(terms(one)) == 1


def test_every_language_is_served_or_refused_by_name():
    from babel import localedata

    refused = {}
    for code in [code for code in localedata.locale_identifiers() if len(code) == 2] + ["tl", "no"]:
        try:
            analyzer = Analyzer.of(code)
        except InputError as error:
            refused[code] = str(error)
        else:
            assert language_of(code).name
            assert analyzer.language == code
    assert set(refused) == {"bo", "dz", "ii"}
    assert "Tibetan script" in refused["dz"]


@pytest.mark.parametrize("code", ["xx", "english", "../en", "", "pt-BR"])
def test_a_code_that_is_none(code):
    with pytest.raises(InputError, match="ISO 639-1"):
        language_of(code)


@pytest.mark.parametrize(
    ("code", "answer", "reference", "question", "expected"),
    [
        ("pt", "vinte e três", "23", "", "same"),
        ("es", "treinta y dos", "32", "", "same"),
        ("pt", "1,5 km", "1500 m", "", "same"),
        ("fr", "1.500", "1,5", "", "value differs"),
        ("zh", "水在90度沸腾。", "水在100度沸腾", "", "value differs"),
        ("zh", "「光合作用」。", "光合作用", "", "same"),
        ("hi", "दान", "दिन", "", "term differs"),
        ("hi", "४२", "42", "", "same"),
        ("de", "90 Minuten", "1,5 Stunden", "", "same"),
        ("de", "„Osmose“", "Osmose", "", "same"),
        ("es", "sólido o líquido", "sólido", "¿Es sólido o líquido?", "not same"),
    ],
)
def test_values_are_compared_exactly(code, answer, reference, question, expected):
    compared = Compared.of(answer, reference, question, ItemReader(Analyzer.of(code)), None)
    assert is_same(compared) == (expected == "same")
    if expected == "value differs":
        assert mismatches(compared, is_word=bool)[0].kind == expected


SAYINGS = {
    "pt": "As plantas usam a luz do sol para produzir o seu alimento.",
    "pl": "Rośliny wykorzystują światło słoneczne do wytwarzania pokarmu.",
    "ru": "Растения используют солнечный свет, чтобы создавать пищу.",
    "hi": "पौधे सूरज की रोशनी से अपना भोजन बनाते हैं।",
    "zh": "植物利用阳光制造自己的食物。",
    "en": "Plants use the light of the sun to make their food.",
}


@pytest.mark.parametrize("code", SAYINGS)
def test_only_the_models_own_language_is_not_foreign(code):
    assert [other for other, text in SAYINGS.items() if not is_foreign(text, code)] == [code]


def test_a_bundles_record_gives_its_terms_and_grammar_and_nothing_else():
    today = text_rules("en", None)
    recorded = today.model_dump(mode="json") | {"meaning": {"excuses": ["dunno"]}, "values": {}, "tidies": True}
    recorded["terms"] |= {"stop_words": ["ship"], "in_any_script": True}
    recorded["grammar"] |= {"abbreviations": ["approx"]}
    rules = text_rules("en", recorded)
    assert (Analyzer(rules).terms("the ship"), rules.grammar.abbreviations) == (["the"], {"approx"})
    assert (rules.meaning, rules.values) == (today.meaning, today.values)
