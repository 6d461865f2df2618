"""Templates that compute, and those that cannot. The markup here is model-written."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sasgrade_core.storage import Location
from sasgrade_jobs.wikipedia.markup import template_table
from sasgrade_jobs.wikipedia.markup.holes import LOST, MUTE
from sasgrade_jobs.wikipedia.markup.render import render
from sasgrade_jobs.wikipedia.page_table import page_batches
from sasgrade_jobs.wikipedia.pages import read_site
from sasgrade_jobs.wikipedia.site import Site
from sasgrade_jobs.wikipedia.splits import whole


def text(wikitext, language="en"):
    return render(wikitext, Site(language, today=date(2021, 3, 4)), "Alder (tree)").text


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("{{age|2000|3|5}}, {{age|2000|3|4}}, {{age|1990-01-02|2000-01-01}}, {{age|1900|1950}}", "20, 21, 9, 50"),
        ("{{age in days|2000|1|1|2003|1|1}}; {{age in months|2020|1|4}}", "1,096; 14"),
        ("{{age in years and days|2000|1|1|2001|2|2}}", "1 year, 32 days"),
        ("{{bda|1950|3|7|df=y}}", "7 March 1950 (age 70)"),
        ("{{death date and age|1993|2|24|1921|4|12}}", "February 24, 1993 (aged 71)"),
        ("{{d-da|5 May 1990|6 May 1910}}; {{death year and age|1990|1910}}", "5 May 1990 (aged 79); 1990 (aged 80)"),
        (
            "{{dts|1921-03-14}}; {{date|2006-08-04}}; {{start date|2004|9}}",
            "March 14, 1921; 4 August 2006; September 2004",
        ),
        ("{{PAGENAME}} in {{CURRENTMONTHNAME}} {{CURRENTYEAR}}", "Alder (tree) in March 2021"),
        ("{{#expr: {{CURRENTYEAR}} - 1900}}, {{#expr: 10/3 round 2}}, {{#expr: 2^10 mod 1000}}", "121, 3.33, 24"),
        ("{{#expr: floor 2.7 + (07 = 7)}}, {{formatnum:{{#expr: 1.5e3 * 2}}}}, {{#expr: 2.5 round 0}}", "3, 3,000, 3"),
        ("{{#ifexpr: 2 >= 3|a|b}}{{#ifeq: x|x|c|d}}{{#switch: q|p=e|q|r=f|g}}{{#if: |h|i}}", "bcfi"),
        ("{{#time: j F Y|2001-09-03}}", "3 September 2001"),
        ("{{percentage|1|3|1}}, {{percentage|1,000|8,000}}, {{round|2.345|2}}", "33.3%, 13%, 2.35"),
        ("{{convert|3/4|in|mm}}, {{convert|2+1/2|mi}}", "3/4 inch, 2 1/2 miles"),
        ("{{convert|80|PD/sqmi|abbr=on}}, {{convert|80|/km2}}", "80/sq mi, 80 per square kilometre"),
        ("{{convert|7|PD/ha}}, {{pop density|500|2|km2}}", "7 inhabitants per hectare, 250/km2"),
        ("{{nihongo|Red Fuji|赤富士|Aka Fuji}}, {{nihongo||侍|samurai}}", "Red Fuji (赤富士, Aka Fuji), samurai (侍)"),
        ("from {{NOR}} to {{aut|Eco}}", "from Norway to Eco"),
    ],
)
def test_a_computed_template_prints_its_value(wikitext, expected):
    assert text(wikitext) == expected


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("It cost £9 (about £{{formatnum:{{Inflation|UK|9|1900}}}} today) in all.", "It cost £9 in all."),
        ("It cost $9, or ${{inflation|US|9|1900}} in {{inflation-year|US}}. Few paid.", "It cost $9. Few paid."),
        ("A fee (paid in 1900; US${{some price|9}} now) was due.", "A fee (paid in 1900) was due."),
        ("Its size (as of {{some year}}) is small.", "Its size is small."),
        ("Oak (Eiche, pronounced {{IPA-de|x}}) grows.", "Oak (Eiche) grows."),
        ("Oak (German: {{IPA-de|x}}; born 1900{{some note}}) grows.", "Oak (born 1900) grows."),
        ("It has a population of {{Swiss populations|CH-AG}}.", "It has a population."),
        ("A half ({{#expr: 1/0}} of it) stays (as of old).", "A half stays (as of old)."),
    ],
)
def test_a_template_that_cannot_print_leaves_no_debris(wikitext, expected):
    assert text(wikitext) == expected


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        (
            "{{dts|01|02|1903}}, {{dts||7|1903}}, {{DatumZelle|1903-02-01}}",
            "1. Februar 1903, Juli 1903, 1. Februar 1903",
        ),
        ("{{formatnum:1234.5}} und {{Höhe|1200|DE}}", "1.234,5 und 1.200 m"),
        ("{{CHE}}, {{Polen}} und {{DDR}}", "Schweiz, Polen und Deutsche Demokratische Republik"),
        ("Baum ({{enS|tree}}), {{lang|la|arbor}}, {{Bruch|1|2}}", "Baum (englisch tree), arbor, 1/2"),
        ("{{Alter|2000|3|5}} im Jahr {{JETZIGES_JAHR}}", "20 im Jahr 2021"),
        ("Ulm [{{IPA|x}}] liegt (Stand {{EWD|DE-BW}}) dort.", "Ulm liegt dort."),
    ],
)
def test_german_templates(wikitext, expected):
    assert text(wikitext, "de") == expected


def test_one_wikis_rules_never_apply_to_another():
    wikitext = "a {{convert|1|mi}} b {{Höhe|5}} c {{#expr:1+1}} {{Begriffsklärung}} d"
    assert [text(wikitext, code) for code in ("en", "de", "pt", "../en")] == [
        "a 1 mile b c 2 d",
        "a b 5 m c 2 d",
        "a b c 2 d",
        "a b c 2 d",
    ]
    assert [render(wikitext, Site(code)).is_disambiguation for code in ("en", "de")] == [False, True]


@pytest.mark.parametrize(("name", "year"), [("xxwiki-20190601-pages.xml", "2019"), ("export.xml", "2012")])
def test_the_year_is_the_dumps(tmp_path, name, year):
    edit = "<revision><timestamp>2012-05-06T07:08:09Z</timestamp><text>{{PAGENAME}} {{CURRENTYEAR}}</text></revision>"
    (tmp_path / name).write_text(f"<mediawiki><page><title>Elm</title><ns>0</ns><id>1</id>{edit}</page></mediawiki>")
    split = whole(Location.of(tmp_path / name))
    assert next(page_batches(split, read_site(split)))["text"].to_pylist() == [f"Elm {year}"]


COMPUTING = [
    (language, entry.partition(" | ")[0].rstrip("*"))
    for language in ("en", "de")
    for file in ("every", language)
    for entry in template_table._read(file).computes
]
ARGUMENTS = st.sampled_from(
    [
        "",
        "0",
        "2",
        "31",
        "1999",
        "9999",
        "-5",
        "1e308",
        "9^9^9",
        "May",
        "2001-02-31",
        "1 May 2000",
        "²",
        "٣",
        "(",
        "x=y",
    ]
) | st.text("0123456789.,+-*/^()e ", max_size=8)


@given(st.lists(ARGUMENTS, max_size=6))
def test_no_arguments_make_a_template_fail_or_leave_a_marker(arguments):
    for language, name in COMPUTING:
        call = "{{" + name + (":" if name.startswith("#") else "|") + "|".join(arguments) + "}}"
        rendered = render(f"A ({call}) [[b {call}]] c.", Site(language))
        assert not {LOST, MUTE} & set("".join([rendered.text, *rendered.links, *rendered.anchors]))
