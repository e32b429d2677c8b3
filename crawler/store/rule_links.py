"""Which of a spider's rules led to a URL. Only a spider whose rules treat pages differently keeps this."""

from collections.abc import Iterable

from crawler.store.database import Database

_EDITION_ROW = 0  # no URL has this id


def begin_edition(db: Database, edition: int) -> bool:
    """Whether the rules differ from those of the last run. Then what those led to is forgotten."""
    if (db.value("SELECT edition FROM rule_links WHERE url = ?", _EDITION_ROW) or 0) == edition:
        return False
    db.execute("DELETE FROM rule_links")
    remember(db, edition, [(_EDITION_ROW, 0, "")])
    return True


def remember(db: Database, edition: int, links: Iterable[tuple[int, int, str]]) -> None:
    """Each is a URL's id, a rule's number and the link's text. The earliest rule of the present `edition` wins."""
    db.execute_many(
        """INSERT INTO rule_links VALUES (?, ?, ?, ?) ON CONFLICT (url) DO UPDATE
           SET edition = excluded.edition, rule = excluded.rule, text = excluded.text
           WHERE rule_links.edition <> excluded.edition OR rule_links.rule > excluded.rule""",
        [(url, edition, rule, text) for url, rule, text in sorted(links)],
    )


def rule_of(db: Database, url: int, edition: int) -> tuple[int, str] | None:
    rows = db.rows("SELECT rule, text FROM rule_links WHERE url = ? AND edition = ?", url, edition)
    return next(iter(rows), None)
