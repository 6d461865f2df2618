"""Internal and external links: their labels stay as text, and their targets become data."""

import re
from dataclasses import dataclass, field

from sasgrade_jobs.wikipedia.markup.other_wikis import caption_among
from sasgrade_jobs.wikipedia.site import ARTICLE, CATEGORY, FILE, Site

# A link with no link inside. Its label may hold single brackets.
_INNERMOST = re.compile(
    r"\[\[(?!\[)([^\[\]|\n]*+)(?:\|((?>(?:[^\[\]\n]++|\[(?!\[)[^\[\]\n]*+\]|\](?!\])|\n(?!\n))*)))?\]\]"
)
_NESTING = 3
_EXTERNAL = re.compile(
    r"\[(?:(?:https?|ftps?|irc|git|svn):)?//[^\s\[\]<]*+ *+([^\[\]\n]*+(?:\[[^\[\]\n]*+\][^\[\]\n]*+)?)\]"
)
_MAIL = re.compile(r"\[(?:mailto|news):[^\s\[\]]*+ *+([^\[\]\n]*+)\]")
_UNCLOSED_FILE = re.compile(r"\[\[([^\[\]|:\n]*+:)[^\n\[]*+")
_LANGUAGE = re.compile(r"(?:[a-z]{2,3}(?:-[a-z]+)*|simple)")
# In capitals a prefix is more often part of a title, as in "CSI:NY", so only these count.
_COMMON_LANGUAGES = frozenset("ar ca cs da de el en eo es fa fi fr he hu it ja ko nl pl pt ro ru sv tr uk zh".split())
_SISTER_PROJECTS = frozenset({"doi", "hdl", "rfc", "voy", "mw", "wp", "bug", "wmf"})
_FRAMES = frozenset({"thumb", "thumbnail", "frame", "framed", "mini", "miniatur", "gerahmt"})
_FILE_OPTION = re.compile(
    r"\d*x?\d+ ?px|(?:alt|alternativtext|link|verweis|page|seite|class|lang|thumb|thumbtime|start|end) ?=.*"
    r"|(?:upright|hochkant)[ =\d.]*|left|right|cent(?:er|re)|none|border|frameless|baseline|middle|top"
    r"|bottom|links|rechts|zentriert|ohne|rand|rahmenlos|",
    re.IGNORECASE | re.DOTALL,
)
_QUALIFIER = re.compile(r" \([^()]*\)$|, [^,]*$")


@dataclass
class Links:
    """Renders one page's links, and keeps what they point to."""

    site: Site
    targets: list[str] = field(default_factory=list)
    """As they were typed."""
    anchors: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)

    def render(self, text: str) -> str:
        for _ in range(_NESTING):
            if "[[" not in text:
                break
            text = self._render_innermost(text)
        if "[[" in text:
            text = _UNCLOSED_FILE.sub(lambda match: "" if self._is_hidden(match[1]) else match[0], text)
            text = text.replace("[[", "")
        if "[" in text:
            text = _MAIL.sub(r"\1", _EXTERNAL.sub(r"\1", text))
        if "]]" in text:  # In a[b[i]] each bracket closes one, and is text.
            text = "\n".join(
                line if line.count("]") <= line.count("[") else line.replace("]]", "") for line in text.split("\n")
            )
        return text

    def _is_hidden(self, prefix: str) -> bool:
        return self.site.namespace(prefix) in (FILE, CATEGORY)

    def _render_innermost(self, text: str) -> str:
        pieces = _INNERMOST.split(text)
        for at in range(1, len(pieces), 3):
            target, label = pieces[at], pieces[at + 1]
            pieces[at] = self._prefixed(target.strip(), label) if ":" in target else self._article(target, label)
        del pieces[2::3]
        return "".join(pieces)

    def _article(self, target: str, label: str | None) -> str:
        label = target if label is None else label.replace("|", "&#124;") or _QUALIFIER.sub("", target)
        self.targets.append(target)
        self.anchors.append(label)
        return label

    def _prefixed(self, target: str, label: str | None) -> str:
        if target.startswith(":"):
            return label or target[1:]
        namespace = self.site.namespace(target)
        prefix, _, name = target.partition(":")
        if namespace == FILE or (namespace == ARTICLE and " " not in prefix and self.site.is_file(name)):
            return _caption(label or "", self.site)
        if namespace == CATEGORY:
            self.categories.append(name)
            return ""
        if name.startswith("//"):
            return f"[{target} {label or ''}]"  # An external link in double brackets.
        if label is None and prefix.lower() in _COMMON_LANGUAGES and not name.startswith(" "):
            return ""
        if namespace == ARTICLE and not prefix.islower():
            return self._article(target, label)
        if label is None and prefix not in _SISTER_PROJECTS and _LANGUAGE.fullmatch(prefix):
            return ""
        return target if label is None else label or name


def _caption(options: str, site: Site) -> str:
    """Only a framed picture shows its caption."""
    parts = [part.strip() for part in options.split("|")]
    captions = [part for part in parts if part.lower() not in _FRAMES and not _FILE_OPTION.fullmatch(part)]
    is_framed = any(part.lower() in _FRAMES for part in parts)
    if not site.has_known_words:
        return f" {caption_among(captions, is_framed=is_framed)} "
    return f" {captions[-1]} " if captions and is_framed else ""
