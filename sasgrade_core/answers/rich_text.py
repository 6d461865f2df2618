"""A cell that a platform's editor wrote as HTML, as the text that its author saw."""

import re

from bs4 import BeautifulSoup, Tag

from sasgrade_core.text.editors import as_power, trimmed

_BLOCKS = ["p", "div", "li", "ul", "ol", "table", "tr", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"]
_FROM_AN_EDITOR = re.compile(
    rf"(?:<!--.*?-->\s*)?<(?:({'|'.join(_BLOCKS)}|span)(?:\s[^<>]*)?>.*</\1>|img\s[^<>]*>|br\s*/?>$)",
    re.IGNORECASE | re.DOTALL,
)
"""An editor wraps all that it writes. Elsewhere, as in "use <p> for a paragraph", a tag is what was typed."""


def text_and_files(cell: str) -> tuple[str, str]:
    """An equation stays as LaTeX. Images and uploaded files are named apart."""
    if not _FROM_AN_EDITOR.match(cell):
        return cell, ""
    page = BeautifulSoup(cell, "html.parser")
    files = []
    for tag in page.find_all(["img", "a", "audio", "video", "iframe"]):
        if equation := tag.get("data-equation-content"):
            tag.replace_with(rf"\({equation}\)")
        elif tag.name != "a" or "/files/" in str(tag.get("href")):
            files.append(_file_name(tag))
            tag.extract()
    for tag in page.find_all("sup"):
        tag.replace_with(as_power(tag.get_text()))
    for tag in page.find_all(["td", "th"]):
        tag.append(" ")
    for tag in page.find_all([*_BLOCKS, "br"]):
        tag.insert(0, "\n")
        tag.append("\n")
    lines = page.get_text().replace("\xa0", " ").splitlines()
    return trimmed("\n".join(line.rstrip() for line in lines if line.strip())), ", ".join(files)


def _file_name(tag: Tag) -> str:
    return str(tag.get("alt") or tag.get("title") or tag.get_text().strip() or "file")
