"""A wheel built here, installed outside the checkout, and used from another folder."""

import json
import os
import subprocess
import sys
import zipfile

import pytest

from crawler.demo.replies import pdf
from tests.e2e.harness import CHECKOUT, PATIENCE, fill, prose
from tests.e2e.packaging import clean_copy, clean_environment


def run(*line, status=0, **options):
    done = subprocess.run(line, capture_output=True, text=True, timeout=PATIENCE, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def pip(command, *arguments):
    run(sys.executable, "-m", "pip", command, "--no-deps", "--no-index", *arguments, env=clean_environment())


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", "--no-build-isolation", "--wheel-dir", folder, clean_copy(folder / "copy"))
    return next(folder.glob("rampilo-*.whl"))


@pytest.fixture(scope="module")
def installed(wheel):
    pip("install", "--target", target := wheel.parent / "installed", wheel)
    return target


@pytest.fixture
def rampilo(installed, tmp_path):
    """Runs the installed script in `tmp_path`. The dependencies are those of the tests' own environment."""
    environment = clean_environment() | {"PYTHONPATH": os.pathsep.join([str(installed), str(tmp_path / "path")])}
    return lambda *line, **options: run(installed / "bin" / "rampilo", *line, cwd=tmp_path, env=environment, **options)


def test_the_wheel_holds_the_whole_package_and_nothing_else(wheel):
    files = (path for path in (CHECKOUT / "crawler").rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == {path.relative_to(CHECKOUT).as_posix() for path in files}


def test_every_command_works_from_any_folder(rampilo, web, tmp_path):
    routes = web.add_site("127.0.0.1")
    fill(routes, 3, "/a.pdf")
    routes["/a.pdf"] = pdf(prose("a"))
    assert "4 pages and 1 PDF" in rampilo("crawl", "site", "-a", f"url={web.url('127.0.0.1')}", "-s", "SERVER_RATE=0")
    assert len(json.loads((tmp_path / "data" / "site" / "urls.json").read_text())["html"]) == 4
    assert rampilo("list").split() == ["ece", "esperanto", "site"]
    assert json.loads(rampilo("status", "site", "--json"))["documents"] == {"html": 4, "pdf": 1, "file": 0}
    assert "127.0.0.1" in rampilo("hosts", "site")
    assert "/post-2" in rampilo("changes", "site")
    assert "/post-1" in rampilo("search", "site", "Post 1")
    assert "/a.pdf" in rampilo("export", "site", "--format", "chunks")
    rampilo("report", "site")
    assert list((tmp_path / "data" / "site").glob("*.html"))


def test_the_demo_works_even_inside_another_scrapy_project(rampilo, tmp_path):
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = crawler.other_settings\n")
    (tmp_path / "crawler").mkdir()
    (tmp_path / "crawler" / "__init__.py").write_text("raise SystemExit('the other project was imported')")
    rampilo("demo")
    assert list(tmp_path.rglob("html.jsonl"))


@pytest.mark.parametrize(
    ("module", "setting", "extra"),
    [("psycopg", "STORE_URL=postgresql://127.0.0.1/unused", "postgresql"), ("warcio", "WARC=1", "warc")],
)
def test_a_missing_extra_gives_the_install_command(rampilo, web, tmp_path, module, setting, extra):
    (tmp_path / "path").mkdir()
    (tmp_path / "path" / "sitecustomize.py").write_text(f"import sys\nsys.modules[{module!r}] = None\n")
    output = rampilo("crawl", "site", "-a", f"url={web.url('127.0.0.1')}", "-s", setting, status=1)
    assert "Traceback" not in output
    assert f'[{extra}]"' in output.splitlines()[-1].partition("pip install")[2]


def test_scrapys_own_commands_for_one_url_work(rampilo, web):
    fill(web.add_site("127.0.0.1"), 1)
    assert "<title>Home</title>" in rampilo("fetch", "--nolog", url := web.url("127.0.0.1"))
    assert rampilo("shell", "--nolog", "-c", "response.css('title::text').get()", url).strip() == "Home"
