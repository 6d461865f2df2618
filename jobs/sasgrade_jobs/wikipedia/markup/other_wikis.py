"""MediaWiki's own syntax in the words of a wiki that is neither English nor German. It is told by its shape.

A dump names each namespace, but not its aliases, nor the local words for a picture's options and for switches.
"""

import re

from sasgrade_core.text.scripts import UNSPACED
from sasgrade_jobs.wikipedia.site import ARTICLE, Site

_VARIANTS = re.compile(r"-\{(?!\{)((?:(?!-\{(?!\{)|\}-).){0,2000}+)\}-", re.DOTALL)
_FLAGS = re.compile(r"\s*((?:[A-Z+-]|[a-z]{2,3}(?:-[a-z]+)?)(?:\s*;\s*[\w-]*)*)?\s*\|")
_VARIANT = re.compile(r"(?:^|;)\s*(?:[^;=]*=>\s*)?([a-z]{2,3}(?:-[A-Za-z]+)?)\s*:([^;]*)")
_HIDING_FLAGS = frozenset("HTN-")
_NESTING = 3
_PREFIXED = r"\[\[[ ]*([^\s\[\]|:]{2,20}):(?=[^\s\[\]])"
_LINKS_APART = re.compile(rf"(?<=[\n.!?。！？}}])[ \t]*+(?:{_PREFIXED}[^\[\]\n]*+\]\][ \t]*+)++(?=\n|$)")
_SWITCH = re.compile(r"(?<!\w)__([^\W\d_][\w]{1,40}?)__|__([^\x00-\x7f]{2,20})__")
_SIZE_OR_SETTING = re.compile(r"\d*[x×х]?\d+ ?[^\W\d]{1,8}|[^\s=]{1,20} ?=.*", re.DOTALL)
_LONGEST_UNSPACED_OPTION = 3
_OPENING, _CLOSING, _SEPARATORS = "（［｛「『【〔〈《〖«‹", "）］｝」』】〕〉》〗»›", r"\s,;:，、；：،؛"
_EMPTY_BRACKETS = re.compile(rf" ?[{_OPENING}][{_SEPARATORS}]*+[{_CLOSING}]|(?<=[^\x00-\x7f]) ?\([{_SEPARATORS}]*+\)")
_BRACKET_LEAD = re.compile(rf"([{_OPENING}(])[{_SEPARATORS}]*[，、；،؛] *")


def in_usual_words(text: str, site: Site) -> str:
    """With one of its language's variants, its categories under their English prefix, and no switches."""
    for _ in range(_NESTING if "-{" in text else 0):
        text = _VARIANTS.sub(_one_variant, text)

    def as_category(link: re.Match[str]) -> str:
        prefix = link[1]
        is_known = site.namespace(f"{prefix}:") != ARTICLE or (prefix.isascii() and prefix.islower())
        return link[0] if is_known or site.is_file(link.string[link.end() :].partition("]")[0]) else "[[Category:"

    # A link with an unknown prefix that stands after the last sentence of its line is no part of any.
    text = _LINKS_APART.sub(lambda links: re.sub(_PREFIXED, as_category, links[0]), text)
    return _SWITCH.sub(lambda switch: switch[0] * _is_code(switch[1] or ""), text) if "__" in text else text


def _is_code(name: str) -> bool:
    return bool(name) and name.isascii() and not name.isupper()


def _one_variant(rule: re.Match[str]) -> str:
    """Always that whose code comes first in the alphabet, so that a corpus has each word in one script."""
    flags = _FLAGS.match(rule[1])
    content, named = rule[1][flags.end() if flags else 0 :], set(re.split(r"[;\s]+", (flags and flags[1]) or ""))
    if named & _HIDING_FLAGS:
        return ""
    variants = _VARIANT.findall(content) if _VARIANT.match(content) and "R" not in named else []
    return str(min(variants)[1].strip()) if variants else content


def caption_among(parts: list[str], *, is_framed: bool) -> str:
    """Of a picture's parts that are no English options. Any other single word is taken for one that frames it."""
    words = [part for part in parts if not _SIZE_OR_SETTING.fullmatch(part)]
    last = words[-1] if words else ""
    is_longer = len(last) > _LONGEST_UNSPACED_OPTION if UNSPACED.search(last) else " " in last
    return last if (is_longer or last[:1].isupper()) and (is_framed or words[1:]) else ""


def without_empty_brackets(text: str) -> str:
    return _BRACKET_LEAD.sub(r"\1", _EMPTY_BRACKETS.sub("", text))
