import asyncio
import os
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

import pytest
import uvloop

import crawler
from crawler.formats.errors import Unreadable
from crawler.formats.reading import Reading
from crawler.formats.sandbox import Sandbox, check_ocr
from crawler.formats.sniffing import is_pdf
from tests.pdf_files import lines, make_encrypted, make_endless, make_pdf, make_scan


def read_all(*bodies: bytes, **options) -> list:
    """A Reading or a reason for each file, read one after the other by one reader."""

    async def main() -> list[Reading | str]:
        reader, results = Sandbox(**options), []
        try:
            for body in bodies:
                try:
                    results.append(await reader.read(body, "pdf"))
                except Unreadable as error:
                    results.append(str(error))
        finally:
            reader.close()
        return results

    return uvloop.run(main())


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid: str) -> bool:
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


@pytest.fixture
def hung_tesseract(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """A Tesseract that never ends. The file will hold its process id and its parent's."""
    script, pids = tmp_path / "tesseract", tmp_path / "pids"
    script.write_text(f"#!/bin/sh\necho $$ $PPID > '{pids}.new'\nmv '{pids}.new' '{pids}'\nexec sleep 100\n")
    script.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return pids


GOOD = make_pdf(lines("Study guide"))


def test_is_pdf() -> None:
    assert is_pdf(GOOD)
    assert is_pdf(b"\xef\xbb\xbf\r\n<br><b>Warning</b>" + GOOD)
    assert not is_pdf(b"<!DOCTYPE html><p>Files start with %PDF-1.4")
    assert not is_pdf(b"")


def test_bad_files_fail_with_a_reason_and_the_next_is_read() -> None:
    *reasons, restricted = read_all(
        GOOD[:60], make_encrypted(b"secret"), make_pdf(b"", b"", b""), make_encrypted(b""), max_pages=2
    )
    assert reasons == [
        "the PDF is damaged",
        "the PDF is encrypted",
        "the PDF has too many pages: 3, more than the limit of 2",
    ]
    assert restricted.text == "Grades"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
def test_a_page_that_eats_memory_is_stopped_and_costs_no_other() -> None:
    partly = make_endless(lines("Before"), b"/X Do", lines("After"))
    reason, rest, pdf = read_all(make_endless(), partly, GOOD, max_memory=300 * 2**20)
    assert "memory" in reason
    assert (rest.text.split("\f"), rest.lost_pages) == (["Before", "", "After"], [2])
    assert pdf.text == "Study guide"


def test_missing_tesseract_is_explained(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Unreadable, match="apt install tesseract-ocr"):
        check_ocr()


def test_a_hanging_file_holds_up_no_other_and_times_out(hung_tesseract: Path) -> None:
    async def main() -> None:
        reader = Sandbox(ocr=True, timeout=4)
        try:
            hanging = asyncio.create_task(reader.read(make_scan(lines("Exams")), "pdf"))
            await asyncio.to_thread(wait_until, hung_tesseract.exists)
            assert (await reader.read(GOOD, "pdf")).text == "Study guide"
            with pytest.raises(Unreadable, match="more than 4 s"):
                await hanging
            wait_until(lambda: not any(map(is_running, hung_tesseract.read_text().split())))
        finally:
            reader.close()

    uvloop.run(main())


def test_children_start_from_an_egg_and_die_with_a_killed_parent(hung_tesseract: Path, tmp_path: Path) -> None:
    package = Path(crawler.__file__).parent
    with zipfile.ZipFile(tmp_path / "project.egg", "w") as egg:
        for source in package.rglob("*.py"):
            egg.write(source, source.relative_to(package.parent))
    (tmp_path / "scan.pdf").write_bytes(make_scan(lines("Exams")))
    program = """import asyncio, sys; sys.path.insert(0, "project.egg"); from crawler.formats import sandbox
assert "project.egg" in sandbox.__file__ and "pypdfium2" not in sys.modules
asyncio.run(sandbox.Sandbox(ocr=True).read(open("scan.pdf", "rb").read(), "pdf"))"""
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path) as parent:
        try:
            wait_until(hung_tesseract.exists)
            assert all(map(is_running, hung_tesseract.read_text().split()))
        finally:
            parent.kill()
    wait_until(lambda: not any(map(is_running, hung_tesseract.read_text().split())))
