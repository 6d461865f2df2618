"""What axe-core finds on a page, on a desk and on a phone, light and dark."""

DESK, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}


def assert_accessible(page):
    from axe_playwright_python.sync_playwright import Axe

    for size, scheme in ((PHONE, "dark"), (DESK, "light")):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        violations = Axe().run(page).response["violations"]
        serious = [one for one in violations if one["impact"] in ("serious", "critical")]
        assert not [(scheme, one["id"], one["nodes"][0]["html"]) for one in serious]
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], "The page scrolls sideways."
