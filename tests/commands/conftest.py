import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from scrapy.cmdline import execute

CHECKOUT = Path(__file__).parents[2]


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def records(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.split("\n") if line]


@pytest.fixture
def scrapy(tmp_path, store_url, capfd, monkeypatch):
    """Runs a command line in this process, on the store of `db`."""
    monkeypatch.setenv("SCRAPY_SETTINGS_MODULE", "crawler.settings")

    def run(command, *arguments):
        settings = ["-s", f"DATA_DIR={tmp_path}", "-s", f"STORE_URL={store_url}"]
        with pytest.raises(SystemExit) as end:
            execute(["scrapy", command, *settings, *map(str, arguments)])
        return Result(end.value.code, *capfd.readouterr())

    return run


@pytest.fixture
def rampilo(tmp_path):
    """Starts the `rampilo` script in a folder outside the checkout."""

    def start(*arguments, **streams):
        environment = {name: value for name, value in os.environ.items() if name != "SCRAPY_SETTINGS_MODULE"}
        return subprocess.Popen(
            [sys.executable, "-c", "from crawler.cli import main; main()", *arguments],
            cwd=tmp_path,
            env=environment | {"PYTHONPATH": str(CHECKOUT)},
            encoding="utf-8",
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams,
        )

    return start
