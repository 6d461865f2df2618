from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meaning_cases import other_cases, training_cases
from sasgrade_core.bundles.part import Part
from sasgrade_core.judges.exact.comparison import Compared
from sasgrade_core.judges.exact.differences import mismatches
from sasgrade_core.judges.exact.items import ItemReader
from sasgrade_core.judges.exact.sameness import is_same
from sasgrade_core.measures.variants import Variants, variant_arrays
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_core.text.editors import tidied
from sasgrade_core.text.polarity import are_opposite_adjectives

READERS = {code: ItemReader(Analyzer.of(code)) for code in ("en", "de")}
LINKED = [("CPU", "Central processing unit"), ("Sulphur", "Sulfur"), ("Speed", "Velocity"), ("IN", "Indiana")]
VARIANTS = Variants(Part({}, variant_arrays(LINKED)))


def verdict(answer, reference, question="", language="en"):
    """The weightiest finding, with a question mark if it is not sure."""
    compared = Compared.of(answer, reference, question, READERS[language], VARIANTS)
    if is_same(compared):
        return "same"
    findings = mismatches(compared, is_word=lambda word: word != "nitratte")
    return findings[0].kind + ("" if findings[0].is_sure else "?") if findings else ""


@pytest.mark.parametrize(
    ("answer", "reference", "question"),
    [
        (".5", "0.5", ""),
        ("1½", "1.5", ""),
        ("two thirds", "2/3", ""),
        ("3 out of 8", "0.375", ""),
        ("minus three", "y = -3", "Solve 3y + 9 = 0."),
        ("2.5 million", "2,500,000", ""),
        ("3.14159", "3.14", ""),
        ("0.667", "2/3", ""),
        ("25 percent", "0.25", ""),
        ("0 °C", "32 degrees Fahrenheit", ""),
        ("0.25 A", "250 mA", ""),
        ("9.8 m/s²", "9.8 metres per second squared", ""),
        ("40", "40 grams", "How many grams are left?"),
        ("Nicholas the Second", "Nicholas II", ""),
        ("7/4/1776", "July 4, 1776", ""),
        ("0 < k", "k > 0", ""),
        (r"\(V=\frac{\pi r^{2} h}{3}\)", "V = (1/3) pi r^2 h", ""),
        ("O(n*log(n))", "O(n log n)", ""),
        ("CH₄", "CH4", ""),
        ("<ul>", "<ul>", ""),
        ("<BR />", "<br>", ""),
        ("<img alt=x src='a.png'>", '<img src="a.png" alt="x">', ""),
        ("vector< int >", "vector<int>", ""),
        ("PARIS", "Paris", ""),
        ("dna", "DNA", ""),
        ("nicholas ii", "Nicholas II", ""),
        ("no", "No", ""),
        ("b", "B", "Which is a metal: (a) neon, (b) zinc?"),
        ("<!doctype html>", "<!DOCTYPE html>", ""),
        ("cout<<x>>y", "cout << x >> y", ""),
        ("60 miles an hour", "60 mph", ""),
        ("vitamin d", "Vitamin D", ""),
        ("aa, AA, Aa", "AA, Aa, aa", ""),
        ("4096 bytes", "4 KB", ""),
        ("Plants need light:\n   it drives\n   their growth.", "Plants need light:\n  it drives their\ngrowth.", ""),
        ("if (a) {\nb();\n}\nc();", "if (a) {\n    b();\n}\nc();", ""),
        ("if a:\n  f(b,\n      c)", "if a:\n    f(b, c)", ""),
        ("The C.P.U.", "central processing unit", ""),
        ("sulfur", "sulphur", ""),
        ("data-base", "database", ""),
        ("blue, red, green", "red, green and blue", "Name the primary colours."),
        ("1945", "The war ended in 1945.", "When did the war end?"),
        ("It is ==.", "==", ""),
    ],
)
def test_other_forms_of_the_reference(answer, reference, question):
    assert verdict(answer, reference, question) == "same"


@pytest.mark.parametrize(
    ("answer", "reference", "question", "expected"),
    [
        ("Ice melts at 10 degrees.", "Ice melts at 0 degrees.", "", "value differs"),
        ("y = 3", "y = -3", "", "value differs"),
        ("250 MW", "250 mW", "", "value differs"),
        ("21 miles", "21 km", "", "value differs"),
        ("1990", "1989", "", "value differs"),
        ("June 4, 1776", "July 4, 1776", "", "value differs"),
        ("k >= 0", "k > 0", "", "value differs"),
        ("x = y", "x == y", "", "value differs"),
        ("Hepatitis B", "Hepatitis A", "", "value differs"),
        ("It has 6 protons and 6 neutrons.", "It has 6 protons and 8 neutrons.", "", "value differs"),
        ("Venus, Mercury, Earth", "Mercury, Venus, Earth", "List them in order.", "order differs"),
        ("2, 1, 3", "1, 2, 3", "What is printed?", "order differs?"),
        ("Rabbits eat foxes.", "Foxes eat rabbits.", "", "terms swapped"),
        ("fish mammal reptile", "a mammal", "Is a whale a fish, a mammal or a reptile?", "options listed"),
        ("the heart or the liver", "the heart", "", "options listed?"),
        ("a fish", "a mammal", "Is a whale a fish, a mammal or a reptile?", "term differs"),
        ("Use the <p> tag", "Use the <br> tag", "", "value differs"),
        ("&", "&amp;", "", "value differs"),
        ('<a href="x">', '<a href="url">', "", "value differs?"),
        ("3x<sup>2</sup>", "3x^2", "", "value differs?"),
        ("aabb", "AaBb", "", "case differs"),
        ("It is AA.", "Aa", "", "case differs"),
        ("Aa", "aa", "", "case differs"),
        ("ab", "AB", "Which gamete of AaBb has the dominant alleles?", "case differs"),
        ("B", "b", "Allele B masks b. Which is recessive?", "case differs"),
        ("aa", "AA", "", "case differs?"),
        ("1 TT : 2 Tt : 1 TT", "1 TT : 2 Tt : 1 tt", "", "case differs"),
        ("Len(x)", "len(x)", "", "case differs?"),
        ("repeat\n  stir\n  serve", "repeat\n  stir\nserve", "", "indentation differs?"),
        ("aA", "Aa", "", "case differs?"),
        ("The mother is aa and the father Aa.", "The mother is Aa and the father aa.", "", "case differs?"),
        ("CO", "Co", "", "case differs?"),
        ("m", "M", "What is the symbol for mega?", "case differs?"),
        ("getname", "getName", "", "case differs?"),
        ("abc", "ABC", "What does 'abc'.upper() give?", "case differs?"),
        ("2 Gb", "2 GB", "", "case differs?"),
        ("5 mw", "5 MW", "", "case differs?"),
        ("4 MB", "4 KB", "", "value differs"),
        ("1000 KB", "1024 KB", "", "value differs"),
        ("100 F", "100 °C", "", "value differs"),
        ("212 degrees", "100 °C", "", "value differs"),
        ("3 pins", "3 V", "", "value differs?"),
        ("if a:\n    b()\n    c()", "if a:\n    b()\nc()", "", "indentation differs"),
        ("if a:\nb()\nc()", "if a:\n    b()\nc()", "", "indentation differs?"),
        ("if (a) {\n  b();\n  c();\n}", "if (a) {\n  b();\n}\nc();", "", "indentation differs?"),
        ("web:\n  port: 80\nhost: x", "web:\n  port: 80\n  host: x", "", "indentation differs?"),
        ("4πr", "4 pi r^2", "", "value differs"),
        ("nitrite", "nitrate", "", "look-alike word?"),
        ("velocity", "speed", "", "term differs?"),
        ("never use == here", "==", "", "negation differs?"),
        ("sung", "sang", "Give the simple past of sing.", "form differs?"),
        ("goose", "geese", "What is the plural of goose?", "form differs?"),
        ("table", "tables", "What is the plural of table?", "form differs?"),
        ("It is leafs.", "leaves", "What is the plural of leaf?", "form differs?"),
        ("It is foots.", "The plural of foot is feet.", "What is the plural of foot?", "form differs?"),
        ("He eaten his lunch.", "He ate his lunch.", "Put into the past: He eats his lunch.", "form differs?"),
    ],
)
def test_wrong_answers_in_the_references_words(answer, reference, question, expected):
    assert verdict(answer, reference, question) == expected


@pytest.mark.parametrize(
    ("answer", "reference", "question"),
    [
        ("0.2", "1/5", "Write 0.2 as a fraction."),
        ("x + x", "2x", "Simplify x + x."),
        ("40", "40 grams", "What is left?"),
        ("40 degrees", "40 grams", ""),
        ("aa bb", "AaBb", ""),
        ("<b>heart</b>", "heart", ""),
        ("more than 8", "8", ""),
        ("Heat, which moves faster molecules and melts ice", "heat", ""),
        ("eat", "Foxes eat rabbits.", "What do foxes do to rabbits?"),
        ("in", "Indiana", ""),
        ("nitratte", "nitrate", ""),
        ("Rabbits are eaten by foxes.", "Foxes eat rabbits.", ""),
        ("Cows graze and wolves hunt.", "Wolves hunt and cows graze.", ""),
        ("3 + 5 = 8", "8", "What is 3 + 5?"),
        ("The valve has leakage.", "The valves leak.", "What does a puddle say about leaking near a valve?"),
    ],
)
def test_what_is_neither_surely_right_nor_surely_wrong_is_left_to_the_grader(answer, reference, question):
    assert verdict(answer, reference, question) in ("", "term differs?")


@pytest.mark.parametrize(
    ("answer", "reference"), [("1.000,5", "1000,5"), ("zwölf", "12"), ("9.11.1989", "9. November 1989")]
)
def test_german_values(answer, reference):
    assert verdict(answer, reference, language="de") == "same"


@pytest.mark.parametrize(
    "spellings",
    [
        "4 KB, 4 kilobytes, 4 kb, 4kB, 4 Kbytes",
        "2 GB, 2 gb, 2 Gigabytes",
        "64 kbps, 64 Kbps, 64 kb/s, 64 kilobits per second",
        "2 A, 2 amps, 2 Amps, 2 amperes, 2000 milliamps",
        "100 °C, 100 C, 100C, 212 F, 100 degrees centigrade, 100 deg C, 100ºC",
        "120 s, 120 secs, 2 mins, 2 MINUTES",
        "12 V, 12 v, 12 Volts",
        "5 kΩ, 5 kohms, 5000 ohms, 5 kiloohms",
        "60 km/h, 60 kph, 60 KMH, 60 km/hr",
        "3 lb, 3 lbs, 3 pounds",
        "10 mL, 10 ml, 10 ML, 10 cc, 10 cm³, 10 mls",
        "7 Nm, 7 N·m, 7 newton metres",
    ],
)
def test_everyday_spellings_of_a_unit(spellings):
    for answer, reference in permutations(spellings.split(", "), 2):
        assert verdict(answer, reference) == "same", (answer, reference)


@pytest.mark.parametrize(
    ("answer", "reference"), [("2 a", "2 A"), ("100 c", "100 °C"), ("100 degrees", "100 °C"), ("12 in", "1 foot")]
)
def test_a_unit_is_read_in_the_light_of_the_references(answer, reference):
    assert verdict(answer, reference) == "same"
    assert verdict(answer, f"{answer.split()[0]} kg") != "same"


@pytest.mark.parametrize(
    "pair",
    "behaviour/behavior colourful/colorful centres/centers organisation/organization analysed/analyzed "
    "catalogue/catalog travelling/traveling defence/defense haemoglobin/hemoglobin sulphate/sulfate foetus/fetus "
    "manoeuvre/maneuver grey/gray".split(),
)
def test_regional_spellings_need_no_source(pair):
    for answer, reference in permutations(pair.split("/")):
        assert is_same(Compared.of(answer, reference, "", READERS["en"], None))


@pytest.mark.parametrize(
    "pair",
    "alkene/alkane four/for tour/tor timbre/timber prise/prize filled/filed refilled/refiled poet/pet".split(),
)
def test_words_that_only_look_like_regional_spellings(pair):
    assert verdict(*pair.split("/")) != "same"


def test_a_spelling_counts_where_it_is_asked_for():
    assert verdict("colour", "color", "How do Americans spell colour?") == "form differs?"


@given(st.lists(st.sampled_from(["rr", "Rr", "RR"]), min_size=2, max_size=2), st.sampled_from(["", "Yy", "yy", "YY"]))
def test_genotypes_are_the_same_only_to_the_letter(genes, other_gene):
    answer, reference = (gene + other_gene for gene in genes)
    assert verdict(answer, reference).rstrip("?") == ("same" if answer == reference else "case differs")


@given(*[st.tuples(st.integers(0, 3), st.sampled_from([" ", "  ", "    ", "\t"]))] * 2)
def test_code_is_the_same_only_with_the_same_blocks(given_layout, wanted_layout):
    def code(last_depth, indent):
        lines = ["def f(rows):", "for row in rows:", "if row:", "keep(row)", "report()"]
        return "\n".join(indent * depth + line for depth, line in zip([0, 1, 2, 3, last_depth], lines, strict=True))

    expected = "same" if given_layout[0] == wanted_layout[0] else "indentation differs"
    assert verdict(code(*given_layout), code(*wanted_layout)) == expected


def test_an_inflection_counts_only_where_it_is_asked_for():
    assert verdict("Tables.", "tables", "What is the plural of table?") == "same"
    assert verdict("table", "tables", "What does a database keep its rows in?") == "same"
    assert verdict("gesungen", "sang", "Wie lautet das Präteritum von singen?", "de") == "form differs?"


@pytest.mark.parametrize("language", ["en", "de"])
def test_no_wrong_case_is_taken_for_the_reference_and_no_right_one_is_surely_refuted(language):
    english = (*training_cases(), *other_cases(), *other_cases("false-certainty.jsonl"))
    cases = other_cases("meaning-de.jsonl") if language == "de" else english
    for answer, is_right in cases:
        found = verdict(answer.text, answer.question.references[0], answer.question.prompt, language)
        assert (found in ("same", "") or found.endswith("?")) if is_right else found != "same", answer.text


@given(st.integers(-(10**12), 10**12), st.integers(-(10**12), 10**12), st.sampled_from(["{}", "{:,}", "It is {}."]))
def test_whole_numbers_are_the_same_only_if_they_are_equal(one, step, spelling):
    assert verdict(spelling.format(one), str(one)) == "same"
    assert verdict(spelling.format(one + (step % 3 + 1)), str(one)) == "value differs"


FORMULA_LIKE = st.text("0123456789 .,/^()=<>+-*xyaO%°\\{}$eE:#&;\n", max_size=25)


@given(*[st.one_of(st.text(max_size=25), FORMULA_LIKE)] * 3)
def test_any_text_can_be_compared_and_findings_point_into_it(answer, reference, question):
    compared = Compared.of(answer, reference, question, READERS["en"], VARIANTS)
    if compared:
        assert verdict(reference, reference, question) == "same"
        for mismatch in mismatches(compared, lambda _: True):
            assert 0 <= mismatch.answer[0] <= mismatch.answer[1] <= len(answer)
            assert 0 <= mismatch.reference[0] <= mismatch.reference[1] <= len(reference)


@given(st.text("abc 12", min_size=2, max_size=12), st.integers(0, 12))
def test_invisible_and_full_width_characters_change_nothing(text, cut):
    wide = "".join(chr(ord(character) + 0xFEE0) if character != " " else "\xa0" for character in text)
    for typed in (f"{text[:cut]}\u200b{text[cut:]}", wide):
        plain, places = tidied(typed)
        assert (plain, len(places)) == (text, len(text) + 1)


@pytest.mark.parametrize(
    "code", ["vector<int> v", "<p>a<br>&amp;</p>", "if (i<u && j>0)", "It costs $5 or $6", r"C:\frac"]
)
def test_code_and_tags_stay_as_typed(code):
    assert tidied(code)[0] == code


@pytest.mark.parametrize(("one", "other"), [("correct", "incorrect"), ("impossible", "possible"), ("legal", "illegal")])
def test_an_adjective_with_a_negating_prefix_is_its_opposite(one, other):
    assert are_opposite_adjectives(one, other, Analyzer.of().meaning)
