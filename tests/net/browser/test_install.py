import pytest

from crawler.core.errors import WrongUsage
from crawler.net.browser.install import find_browser, install_command

pytest.importorskip("playwright")


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))

    def make(name):
        (program := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        program.touch(0o755)
        return str(program)

    return make


def test_the_setting_comes_first_then_the_shell_then_the_whole_browser(install):
    assert find_browser() is None
    assert install_command().endswith("-m playwright install --with-deps --only-shell chromium")
    for name in (
        "chromium-1200/chrome-linux/chrome",
        "bin/chromium",
        "chromium_headless_shell-999/chrome-headless-shell-linux64/chrome-headless-shell",
        "chromium_headless_shell-1200/chrome-headless-shell-linux64/chrome-headless-shell",
        "bin/chromium-headless-shell",
    ):
        assert install(name) == find_browser()
    assert find_browser(own := install("opt/browser")) == own


def test_a_wrong_setting_is_named(tmp_path):
    with pytest.raises(WrongUsage, match="RENDER_BROWSER"):
        find_browser(str(tmp_path / "missing"))
