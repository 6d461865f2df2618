import re

import pytest

from reference import filled
from support import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("name", ["commands.md", "profiles.md", "grader.md"])
def test_a_generated_table_is_that_of_the_code(name):
    page = (ROOT / "docs" / name).read_text()
    emptied = re.sub(r"(?s)(<!-- \w+ -->\n).*?(<!-- /)", r"\1\2", page)
    assert emptied != page
    assert filled(emptied) == page, "Run: python infra/reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_its_file_and_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings], path
