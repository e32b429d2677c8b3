"""For the tests that need a real browser."""

import pytest

from crawler.net.browser.install import find_browser

PROGRAM = find_browser()
needs_browser = pytest.mark.skipif(
    PROGRAM is None,
    reason='Chromium or Playwright is missing (Debian: apt install chromium-headless-shell; pip install -e ".[dev]")',
)
