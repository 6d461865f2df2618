"""Annotators and word relations that need no build."""

from sasgrade_core.bundles.part import Part
from sasgrade_core.parts import annotation
from sasgrade_core.parts.toolkit import Toolkit
from sasgrade_core.text.any_language import text_rules


def annotating(language="en", arrays=None, **settings):
    part = Part({"repair_spelling": True, "replace_entities": False, **settings}, arrays or {})
    return Toolkit(["annotation"], lambda _: part, text_rules(language, None)).get(annotation.PART)
