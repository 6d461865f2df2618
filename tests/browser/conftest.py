import os
import shutil

import pytest

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop in this thread, so it must not outlive the tests that use it."""
    from playwright.sync_api import sync_playwright

    program = os.environ.get("SASGRADE_BROWSER") or shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "Install Chromium, or name it in SASGRADE_BROWSER."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def context(browser):
    """Any error in a page's script fails the test."""
    errors = []
    with browser.new_context() as opened:
        opened.set_default_timeout(15_000)
        opened.on("weberror", lambda error: errors.append(error.error))
        yield opened
    assert not errors


@pytest.fixture
def page(context):
    return context.new_page()
