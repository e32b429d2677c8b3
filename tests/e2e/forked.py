"""Runs `scrapy` in a process of its own that has its imports behind it. Those take most of a small crawl's time."""

import gc
import importlib
import multiprocessing
import os
import signal
import subprocess
import sys
from contextlib import suppress

_IMPORTED = [
    *("scrapy.cmdline", "scrapy.commands.bench", "scrapy.commands.check", "scrapy.commands.shell"),
    *("scrapy.extensions.feedexport", "uvloop", "dns.asyncresolver", "psycopg", "pytest"),
    *("crawler.pipelines", "crawler.middlewares", "crawler.extensions", "crawler.engine.scheduler"),
    *("crawler.engine.warc", "crawler.rendering.reader", "crawler.api.corpus", "crawler.command_base", __name__),
]

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(_IMPORTED)


def _run(arguments, folder, environment, out, err, clock_tick):
    gc.freeze()  # a collection would copy every page that the processes share
    from scrapy.cmdline import execute

    from crawler import settings
    from crawler.changes import refetch

    if clock_tick:
        refetch._CLOCK_TICK = clock_tick
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    importlib.reload(settings)  # it reads the environment
    sys.path[:0] = environment["PYTHONPATH"].split(os.pathsep)
    for number, path in ((1, out), (2, err)):
        os.dup2(os.open(path, os.O_WRONLY), number)
    sys.argv = ["scrapy", *arguments]
    execute()


class Forked:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, arguments, folder, environment, out, err, clock_tick=None):
        self._process = _context.Process(target=_run, args=(arguments, folder, environment, out, err, clock_tick))
        self._process.start()
        self.pid, self._arguments = self._process.pid, arguments

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self._arguments, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)
