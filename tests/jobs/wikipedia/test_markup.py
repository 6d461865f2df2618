import json
import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sasgrade_core.storage import Location
from sasgrade_jobs.wikipedia.markup.render import render
from sasgrade_jobs.wikipedia.page_table import page_batches
from sasgrade_jobs.wikipedia.pages import read_site
from sasgrade_jobs.wikipedia.site import Site
from sasgrade_jobs.wikipedia.splits import whole
from support import ROOT

CASES = [
    json.loads(line)
    for file in sorted(ROOT.glob("tests/data/wikitext*.jsonl"))
    for line in file.read_text().splitlines()
]
STRAY = re.compile(
    r"\{\{|\}\}|\[\[|\]\]|\{\||\|\}|<ref|</\w+>|'''|&[a-z#0-9]+;|\bthumb\||style=|colspan|^==|<!--", re.M
)


def text(wikitext, site=None, title=""):
    return " ".join(render(wikitext, site or Site(), title).text.split())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_reported_cases(case):
    names = {name: int(key) for key, name in case.get("namespaces", {}).items()}
    rendered = text(case["wikitext"], Site.of(case.get("language", "en"), names, ""), case.get("title", ""))
    assert [wanted for wanted in case["must_contain"] if wanted not in rendered] == []
    assert [unwanted for unwanted in case["must_not_contain"] if unwanted in rendered] == []


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("{{Convert|1|mi|km}}, {{convert|6|ft|2|in|m}}, {{cvt|5|km}}", "1 mile, 6 feet 2 inches, 5 km"),
        ("a {{convert|1200|m|adj=on|sp=us}} run at {{convert|20|-|25|C}}", "a 1,200-meter run at 20–25 °C"),
        ("{{val|1.5|e=3|u=K}}, {{frac|3|1|2}}, {{frac|4}}, 10<sup>3</sup>", "1.5×10^3 K, 3 1/2, 1/4, 10^3"),
        ("{{birth date|1950|3|07}}; {{as of|2011|5|lc=y}}", "March 7, 1950; as of May 2011"),
        ("{{math|1=''x''<sub>1</sub> = {{mvar|y}} {{=}} 2}} and {{code|a[i]}}", "x1 = y = 2 and a[i]"),
        ("{{lang-de|Haus}}, {{transl|ru|ALA-LC|dom}}, {{nihongo|Tokyo|東京}}", "Haus, dom, Tokyo (東京)"),
        ("{{quote|text=Less is [[more (idea)|more]].|author=A builder}}", "Less is more. – A builder"),
        ("{{Template:Nowrap|a}} {{ill|Bad Elster|de|lt=the spa}} {{USS|Ohio|BB-12}}", "a the spa USS Ohio"),
        ("'''Oak''' ({{IPAc-en|oʊ|k}}; plural oaks) ({{IPA|de|x}}) grows{{cn}} .", "Oak (plural oaks) grows."),
        ("''Dune''{{'}}s end, ''Emma'''s start, '''Bob''''s", "Dune's end, Emma's start, Bob's"),
        ("[[:Category:Oaks|oaks]], [[wikt:elm|elm]], [[:de:Esche]], [[Yew (tree)|]]", "oaks, elm, de:Esche, Yew"),
        ("[[Image:a.png|20px]]x [[File:b.png|thumb|A [http://e.org cap]|upright=1.2]] y", "x A cap y"),
        ("a<gallery>\nFile:x.png|X\n</gallery> b<REF NAME='x'/> c<ref name=a/b>d</ref >", "a b c"),
        ('{|\n! a !! b\n|-\n| style="x" | [[c|d]] || e\n|}', "a b d e"),
        ("; term\n: meaning\n----\n__NOTOC__", "term meaning"),
        ("<code>*p = f()</code> <source lang=c>a[[0]] &lt;</source>", "*p = f() a[[0]] &lt;"),
        ("a <b and c> d, AT&T, &copy 1", "a <b and c> d, AT&T, &copy 1"),
        ("<code>a[b[i]]</code> __FILE__\nx]] y z<br/ >w<br clear>v[[De:Haus]]", "a[b[i]] __FILE__ x y z w v"),
        ('<ref name="a>b"/>The {{ordinal|3}}{{clear}}<abbr title="a>b">day</abbr><ref>x</ref>', "The 3rd day"),
        ("{{{1|plain}}} {{#if:x|y}}{{DEFAULTSORT:Z}}", "plain y"),
    ],
)
def test_text_as_a_reader_sees_it(wikitext, expected):
    assert text(wikitext) == expected


@pytest.mark.parametrize(
    "broken",
    ["{{cite web|url=x", "<ref>note", "<!-- draft", "[[File:a.png|thumb|x", "[[Oak", "<math>x", "{|\n| a", "''a"],
)
def test_broken_markup_costs_at_most_its_paragraph(broken):
    rendered = text(f"Before. {broken.replace('{|', chr(10) + '{|')}\n\nAfter {{{{nowrap|[[it]]}}}}<ref>r</ref>.")
    assert rendered.startswith("Before.")
    assert rendered.endswith("After it.")
    assert not STRAY.search(rendered)


def test_links_and_categories_are_data_in_the_wikis_own_names():
    site = Site.of("de", {"Datei": 6, "Kategorie": 14}, "first-letter")
    page = "[[baum_haus#Dach|Haus]] [[#Oben|hier]] [[Datei:x.jpg|mini|links|Ein [[Ast]]]] [[kategorie:Bau|B]]"
    rendered = render(page + "{{Begriffsklärung}} a {{Unbekannt}} {{formatnum:1234.5}}", site)
    assert " ".join(rendered.text.split()) == "Haus hier Ein Ast a 1.234,5"
    assert (rendered.links, rendered.anchors, rendered.categories) == (["Baum haus", "Ast"], ["Haus", "Ast"], ["Bau"])
    assert (rendered.is_disambiguation, rendered.unhandled_templates) == (True, ["unbekannt"])


PIECES = [
    *"{{ }} {{{ [[ ]] [ ] {| |} | = '' ''' <ref> </ref> <!-- --> <nowiki> <b <code> < > & a : ( ) {{nowrap|".split(),
    *["{{convert|", "{{quote|[[", "[[File:x|", "[http://a ", "\n", "\n\n", " ", "\n|", "\n=", "<ref ", "__", "1"],
]
markup = st.lists(st.sampled_from(PIECES), min_size=1, max_size=40).map("".join)


@given(markup)
def test_any_markup_renders_and_spares_what_comes_before(wikitext):
    rendered = render(f"Kept\n\n{wikitext}", Site())
    assert rendered.text.startswith("Kept")
    assert len(rendered.links) == len(rendered.anchors)


def steps(wikitext):
    """Calls made while rendering: a measure of work that no clock disturbs. benchmarks/ times the same inputs."""
    count = 0

    def tally(*_):
        nonlocal count
        count += 1

    sys.setprofile(tally)
    try:
        render(wikitext, Site())
    finally:
        sys.setprofile(None)
    return count


short = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)


@given(short, short)
def test_work_is_linear_in_unclosed_and_nested_markup(opening, closing):
    small, large = (steps(opening * size + "x" + closing * size) for size in (500, 2000))
    assert large <= 4.5 * small


def test_real_articles_keep_almost_no_markup(data):
    dump = whole(Location.of(next(data.glob("wikipedia/mirror/enwiki/*/*multistream1.xml*"))))
    texts = [text for batch in page_batches(dump, read_site(dump)) for text in batch["text"].drop_null().to_pylist()]
    assert len(texts) == 2181
    assert sum(bool(STRAY.search(text)) for text in texts) < 0.005 * len(texts)


@pytest.mark.parametrize(
    ("language", "wikitext", "expected"),
    [
        ("sr", "Град -{Novi Sad}- и -{R|a:b}-.", "Град Novi Sad и a:b."),
        (
            "zh",
            "-{T|zh-cn:题;zh-tw:題}--{zh-tw:滑鼠; zh-hans:[[鼠标]]}-和-{A|zh-cn:-{内}-存;zh-tw:記憶體}-",
            "鼠标和内存",
        ),
        ("pl", "Most stoi. [[Grafika:Most.PNG|mały|prawo|250px|Stary most]]", "Most stoi. Stary most"),
        ("ru", "Мост. [[Картинка:a.jpg|мини|альт=Вид с реки|200пкс|справа]]", "Мост."),
        ("ko", "다리. [[그림:a.svg|섬네일|오른쪽|오래된 다리]] [[그림:b.svg|섬네일|오른쪽]]", "다리. 오래된 다리"),
        ("es", "__SIN_TDC__ El método __init__ de [[CSI:Miami]] existe.", "El método __init__ de CSI:Miami existe."),
        (
            "ja",
            "__目次非表示__橋「{{lang}}」【 】（{{IPA|x}}、はし）と f() と塔({{IPA|x}})。",
            "橋（はし）と f() と塔。",
        ),
        (
            "en",
            "The sets {1}-{2}-{3} and __FILE__ stay.\n[[Re:Zero]]",
            "The sets {1}-{2}-{3} and __FILE__ stay. Re:Zero",
        ),
    ],
)
def test_mediawikis_own_syntax_is_told_by_its_shape(language, wikitext, expected):
    assert text(wikitext, Site(language)) == expected


def test_a_category_counts_under_an_alias_but_a_link_in_a_list_does_not():
    rendered = render("桥很长。[[分類:桥梁|Q]] [[分类:建筑]]\n* [[星战:帝国]]", Site("zh"))
    assert (rendered.categories, rendered.links) == (["桥梁", "建筑"], ["星战:帝国"])
