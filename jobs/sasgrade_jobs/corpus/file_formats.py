"""The text of a document, by heading, page or slide, without what surrounds it there."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from io import BytesIO
from typing import Any, NamedTuple
from zipfile import ZipFile

from bs4 import BeautifulSoup

from sasgrade_core.storage import Location
from sasgrade_core.storage.text import read_text

MAX_MARKUP_BYTES = 100 << 20
"""Of a page of HTML, and of the XML in a file of Word or PowerPoint."""
_NOT_CONTENT = (
    "head, script, style, noscript, template, svg, nav, aside, footer, button, select, [hidden], body > header, "
    "[role=navigation], [role=banner], [role=contentinfo], [role=search], [role=menu]"
)
_BLOCKS = "p div li dt dd tr td th br pre blockquote section article figcaption caption".split()
_HEADINGS = [f"h{level}" for level in range(1, 7)]
_FRONT_MATTER = re.compile(r"\A---\r?\n.{0,5000}?\n---\r?\n", re.DOTALL)
_LINKS_OF_A_MENU, _LINKED_SHARE_OF_A_MENU = 3, 0.8
_EDGE_LINES, _PAGES_OF_A_RUNNING_HEAD = 2, 3
_LETTERS_OF_A_SCAN = 20
"""With fewer on a page, in the mean, its words are pictures."""


class Section(NamedTuple):
    title: str
    text: str


class Unreadable(Exception):
    """Its text is the reason under which the file is counted."""


def _html(markup: str | bytes) -> list[Section]:
    if len(markup) > MAX_MARKUP_BYTES:
        raise Unreadable("too large")
    page = BeautifulSoup(markup, "lxml")
    for part in page.select(_NOT_CONTENT):
        part.extract()
    content = page.find("main") or page
    for menu in filter(_is_a_menu, content.find_all(["ul", "ol", "div", "p", "table"])):
        menu.clear()
    for block in content.find_all(_BLOCKS):
        block.insert(0, "\n")
        block.append("\n")
    for heading in content.find_all(_HEADINGS):
        heading.string = f"\0{' '.join(heading.get_text().split())}\n"
    before, *headed = content.get_text().split("\0")
    return [Section("", before), *(Section(text.partition("\n")[0], text) for text in headed)]


def _is_a_menu(part: Any) -> bool:
    """Its items are little but links."""
    links = part.select(":scope > a, :scope > li > a, :scope > tr > td > a")
    if len(links) < _LINKS_OF_A_MENU:
        return False
    linked, whole = (sum(map(str.isalnum, text)) for text in ("".join(a.text for a in part.find_all("a")), part.text))
    return linked >= _LINKED_SHARE_OF_A_MENU * whole


def _markdown(file: Location) -> list[Section]:
    from markdown_it import MarkdownIt

    return _html(MarkdownIt("commonmark").enable("table").render(_FRONT_MATTER.sub("", read_text(file))))


def _word(file: Location) -> list[Section]:
    import mammoth

    no_pictures = mammoth.images.img_element(lambda _: {})
    return _html(mammoth.convert_to_html(_of_office(file), convert_image=no_pictures).value)


def _slides(file: Location) -> list[Section]:
    from pptx import Presentation

    def texts(shapes: Any) -> Iterator[str]:
        for shape in shapes:
            if shape.is_placeholder and shape.placeholder_format.type.name in ("FOOTER", "SLIDE_NUMBER", "DATE"):
                continue
            yield from texts(getattr(shape, "shapes", ()))
            if getattr(shape, "has_table", False):
                yield from (cell.text for cell in shape.table.iter_cells())
            elif shape.has_text_frame:
                yield shape.text_frame.text

    sections = []
    for number, slide in enumerate(Presentation(_of_office(file)).slides, 1):
        title, notes = slide.shapes.title, slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        text = "\n".join([*texts(slide.shapes), notes.text if notes else ""])
        sections.append(Section(" ".join(title.text.split()) if title else f"slide {number}", text))
    return sections


def _of_office(file: Location) -> BytesIO:
    content = BytesIO(file.read())
    if content.read(4) == b"\xd0\xcf\x11\xe0":  # Office wraps an encrypted file in its old container.
        raise Unreadable("encrypted")
    parts = ZipFile(content).infolist()
    markup = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
    if markup > MAX_MARKUP_BYTES or sum(part.file_size for part in parts) > 10 * MAX_MARKUP_BYTES:
        raise Unreadable("too large")
    return content


def _pdf(file: Location) -> list[Section]:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(file.read())
    except pypdfium2.PdfiumError as error:
        raise Unreadable("encrypted" if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD else "damaged") from None
    # PDFium marks where it has joined a word that a line's end had broken.
    pages = [re.sub("[\x02\ufffe]", "", page.get_textpage().get_text_range()) for page in document]
    pages = _without_running_heads(pages)
    if sum(sum(map(str.isalpha, page)) for page in pages) < _LETTERS_OF_A_SCAN * len(pages):
        raise Unreadable("scanned")
    return [Section(f"page {number}", text) for number, text in enumerate(pages, 1)]


def _without_running_heads(pages: Sequence[str]) -> list[str]:
    """Those are lines at the top or bottom that are the same on several pages, but for their numbers."""
    lines_of = [[line for line in page.splitlines() if line.strip()] for page in pages]
    edges = [
        {at: re.sub(r"[\d\s]", "", line) for at, line in enumerate(lines) if min(at, len(lines) - 1 - at) < _EDGE_LINES}
        for lines in lines_of
    ]
    repeats = Counter(line for edge in edges for line in set(edge.values()))
    return [
        "\n".join(
            line for at, line in enumerate(lines) if at not in edge or repeats[edge[at]] < _PAGES_OF_A_RUNNING_HEAD
        )
        for lines, edge in zip(lines_of, edges, strict=True)
    ]


READERS: dict[str, Callable[[Location], list[Section]]] = {
    ".pdf": _pdf,
    ".docx": _word,
    ".pptx": _slides,
    **dict.fromkeys((".html", ".htm", ".xhtml"), lambda file: _html(file.read())),
    **dict.fromkeys((".md", ".markdown"), _markdown),
    ".txt": lambda file: [Section("", read_text(file))],
}
