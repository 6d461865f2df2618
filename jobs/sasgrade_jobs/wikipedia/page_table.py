"""The ``pages`` table: one row for every page of a dump, whatever became of it."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from sasgrade_core.text.any_language import language_or_english
from sasgrade_jobs.wikipedia.markup.render import render
from sasgrade_jobs.wikipedia.pages import Page, read_pages
from sasgrade_jobs.wikipedia.site import ARTICLE, CATEGORY, Site
from sasgrade_jobs.wikipedia.splits import Split

_STRINGS = pa.list_(pa.string())
SCHEMA = pa.schema(
    {
        "id": pa.int32(),
        "title": pa.string(),
        # article, redirect, category, other namespace or too large
        "kind": pa.string(),
        "text": pa.string(),
        "redirect": pa.string(),
        "links": _STRINGS,
        "anchors": _STRINGS,
        "categories": _STRINGS,
        "disambiguation": pa.bool_(),
        "unhandled_templates": _STRINGS,
    }
)
_BATCH_CHARACTERS = 8 << 20
_BATCH_ROWS = 10_000


def page_batches(split: Split, site: Site) -> Iterator[pa.RecordBatch]:
    rows: list[dict[str, Any]] = []
    characters = 0
    for page in read_pages(split, site):
        rows.append({"id": page.id, "title": page.title, **_content(page, site)})
        characters += len(rows[-1].get("text", ""))
        if characters > _BATCH_CHARACTERS or len(rows) == _BATCH_ROWS:
            yield pa.RecordBatch.from_pylist(rows, SCHEMA)
            rows, characters = [], 0
    if rows:
        yield pa.RecordBatch.from_pylist(rows, SCHEMA)


def _content(page: Page, site: Site) -> dict[str, Any]:
    if page.namespace not in (ARTICLE, CATEGORY):
        return {"kind": "other namespace"}
    if page.text is None:
        return {"kind": "too large"}
    if page.namespace == ARTICLE and page.redirect is not None:
        return {"kind": "redirect", "redirect": site.titles([page.redirect])[0]}
    rendered = render(page.text, site, page.title)
    if page.namespace == CATEGORY:
        return {"kind": "category", "categories": rendered.categories}
    return {
        "kind": "article",
        "text": rendered.text,
        "links": rendered.links,
        "anchors": rendered.anchors,
        "categories": rendered.categories,
        "disambiguation": rendered.is_disambiguation or _has_disambiguation_title(page, site),
        "unhandled_templates": rendered.unhandled_templates,
    }


def _has_disambiguation_title(page: Page, site: Site) -> bool:
    word = language_or_english(site.language).wikipedia.disambiguation
    return bool(word) and page.title.endswith(f"({word})")
