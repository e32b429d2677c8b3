import pytest

COMMANDS = [["hosts"], ["changes"], ["search", "word"], ["report"], ["export"], ["status"]]
on_sqlite = pytest.mark.parametrize("store_url", [""])


@on_sqlite
@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_what_every_command_refuses(scrapy, store, command):
    name, *words = command
    assert scrapy(name, "site", *words).status == 0

    for spider in ("../site", "stie"):
        mistyped = scrapy(name, spider, *words)
        assert mistyped.status == 2
        assert "choose from ece, esperanto, site" in mistyped.err

    unknown = scrapy(name, "site", *words, "--bogus")
    assert unknown.status == 2
    assert "unrecognized arguments: --bogus" in unknown.err

    assert scrapy(name).status == 2


def test_a_spider_that_never_crawled(scrapy, store, tmp_path):
    result = scrapy("status", "ece")
    assert (result.status, result.out) == (1, "")
    assert result.err.startswith("Error: no crawl of ece is stored in ")
    assert not (tmp_path / "ece").exists()


@on_sqlite
@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("changes site --since yesterday", "takes a crawl number, a date"),
        ("changes site --since 2026", "the latest crawl is number 1"),
        ("changes site --url ftp://a.test/", "is no http or https URL"),
        ("changes site --volatile 0", "not a whole number"),
        ("search site ?!", "at least one word"),
        ("export site --format xml", "chunks"),
        ("export site --format feeds --since 1", "--since needs"),
        ("export site --format csv --size 5", "--size needs"),
        ("export site --format chunks --plain", "--plain needs"),
        ("export site --format jsonl --dedupe --since 0", "not allowed with --since"),
        ("forget site", "name either a URL"),
        ("forget site /a --before 1", "name either a URL"),
        ("hosts site --csv --json", "not allowed with"),
    ],
)
def test_wrong_values(scrapy, store, arguments, complaint):
    result = scrapy(*arguments.split())
    assert (result.status, result.out) == (2, "")
    assert complaint in result.err.splitlines()[-1]


@on_sqlite
def test_an_unwritable_file(scrapy, store, tmp_path):
    path = tmp_path / "missing" / "out.csv"
    result = scrapy("export", "site", "--format", "csv", "-o", path)
    assert (result.status, result.err) == (1, f"Error: cannot write {path}: No such file or directory\n")


@pytest.mark.parametrize("command", ["export site --format chunks", "export site --format csv", "changes site"])
def test_a_closed_pipe_is_quiet(rampilo, store, store_url, command):
    for number in range(20):
        store.add(f"https://a.test/{number}", "title " * 2000, "word " * 3000)
    with rampilo(*command.split(), "-s", "DATA_DIR=.", "-s", f"STORE_URL={store_url}") as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)
