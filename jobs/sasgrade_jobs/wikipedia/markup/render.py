"""The passes, in order. Each is one linear scan."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress

from sasgrade_jobs.wikipedia.markup import holes, layout, other_wikis, tags
from sasgrade_jobs.wikipedia.markup.links import Links
from sasgrade_jobs.wikipedia.markup.templates import Templates
from sasgrade_jobs.wikipedia.site import Site


@dataclass(frozen=True)
class Rendered:
    text: str
    links: list[str]
    anchors: list[str]
    """The label of each link."""
    categories: list[str]
    is_disambiguation: bool
    unhandled_templates: list[str]


def render(wikitext: str, site: Site, title: str = "") -> Rendered:
    templates, links = Templates(site, title), Links(site)
    # Emphasis goes before templates and links, whose output could join two runs of quotes into one.
    text = layout.strip_emphasis(tags.strip_extensions(f"\n{wikitext}"))
    text = text if site.has_known_words else other_wikis.in_usual_words(text, site)
    text = links.render(templates.expand(text))
    text = layout.strip_line_markup(layout.strip_tables(text))
    if templates.has_left_holes:
        for names in (links.targets, links.anchors, links.categories):
            names[:] = map(holes.without_holes, names)
    titles = site.titles(links.targets)
    text = holes.mend(tags.strip_html(text), templates.table.empty_words)
    return Rendered(
        text=layout.finish(text if site.has_known_words else other_wikis.without_empty_brackets(text)),
        links=list(filter(None, titles)),
        anchors=_plain(compress(links.anchors, titles)),
        categories=list(dict.fromkeys(filter(None, site.titles(links.categories)))),
        is_disambiguation=templates.is_disambiguation or "__DISAMBIG__" in wikitext,
        unhandled_templates=templates.unhandled,
    )


def _plain(labels: Iterable[str]) -> list[str]:
    return [layout.finish(tags.strip_html(label)) if "<" in label or "&" in label else label for label in labels]
