"""Learns what a site shows with status 200 for a path that does not exist, from the guesses for its sitemap."""

from crawler.core.model import Content, Role, url_id
from crawler.core.recent import Recent
from crawler.formats.html.notices import LONGEST_NOTICE
from crawler.frontier.admission import USUAL_SITEMAPS
from crawler.frontier.workbench import Job
from crawler.frontier.write_buffer import WriteBuffer
from crawler.store import lists

_NEVER_PAGES = USUAL_SITEMAPS[1:]  # many sites have a real page at /sitemap.xml


def is_impossible(url: str) -> bool:
    """Also when a redirect has added a language or a slash, or has handed the path to an error page."""
    return any(name in url for name in _NEVER_PAGES)


class MissingPages:
    def __init__(self, buffer: WriteBuffer) -> None:
        self._buffer = buffer
        self._learnt = Recent[int, bool](5000)  # in this run, by origin

    def learn(self, job: Job, page: Content | None) -> None:
        """A guess has ended at this page, or at none."""
        task, origin = job.task, job.queue.origin
        shape = page.shape if page and 0 < len(page.text) <= LONGEST_NOTICE else None
        if shape is None:
            # A site in a folder may have its notice while the root has a true 404.
            if not is_impossible(task.url) or self._learnt.get(origin.id):
                return
        elif is_impossible(task.url) or self._takes_any_path(job):
            self._learnt.put(origin.id, True)
        else:
            return
        origin.missing_shape = shape
        self._buffer.save_origin(job.queue)

    def _takes_any_path(self, job: Job) -> bool:
        """Several guesses redirect here, and not because it is the site's map for visitors."""
        if not job.task.hops or "sitemap" in job.task.url.removeprefix(job.queue.origin.url):
            return False
        self._buffer.commit()
        guesses = [url_id(f"{job.queue.origin.url}/{name}", Role.GUESS) for name in USUAL_SITEMAPS]
        return lists.count_redirects_to(self._buffer.db, guesses, job.task.id) > 1
